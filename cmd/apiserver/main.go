// Command apiserver is Telark's aggregated API server.
package main

import (
	"os"

	_ "golang.org/x/crypto/x509roots/fallback" // The image has no CA bundle, and a registry needs one.
	genericapiserver "k8s.io/apiserver/pkg/server"
	"k8s.io/component-base/cli"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/telark/apiserver/internal/apiserver"
)

func main() {
	log.SetLogger(klog.Background())
	cmd := apiserver.NewCommand()
	cmd.SetContext(genericapiserver.SetupSignalContext())
	os.Exit(cli.Run(cmd))
}
