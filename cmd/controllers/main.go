// Command controllers runs Telark's controllers.
package main

import (
	"os"

	_ "golang.org/x/crypto/x509roots/fallback" // The image has no CA bundle, and a registry needs one.
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/telark/apiserver/internal/controller"
)

func main() {
	if controller.NewCommand().ExecuteContext(signals.SetupSignalHandler()) != nil {
		os.Exit(1)
	}
}
