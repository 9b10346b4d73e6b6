// Command capabilities runs the operator for naftiko.io Capabilities.
package main

import (
	"os"

	"sigs.k8s.io/controller-runtime/pkg/manager/signals"

	"github.com/telark/apiserver/internal/capability"
)

func main() {
	if capability.NewCommand().ExecuteContext(signals.SetupSignalHandler()) != nil {
		os.Exit(1)
	}
}
