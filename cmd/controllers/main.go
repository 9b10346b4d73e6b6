// Command controllers runs Telark's controllers.
package main

import (
	"os"

	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/telark/apiserver/internal/controller"
)

func main() {
	if controller.NewCommand().ExecuteContext(signals.SetupSignalHandler()) != nil {
		os.Exit(1)
	}
}
