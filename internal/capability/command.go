// Package capability is the operator for naftiko.io Capabilities. It needs no other part of Telark.
package capability

import (
	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/capability/render"
	"github.com/telark/apiserver/internal/platform/manager"
	"github.com/telark/apiserver/internal/platform/version"
)

type options struct {
	manager.Options
	platform render.Platform
}

// NewCommand returns the command that runs the operator until its context ends.
func NewCommand() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "capabilities",
		Short: "Telark's Capability operator",
		Long: `Runs each naftiko.io Capability as a Deployment of the ikanos engine, with a Service and an autoscaler.
The telark chart runs it when capabilities.enabled is set.`,
		Version:      version.String(),
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE:         func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	o.BindFlags(flags)
	flags.StringVar(&o.platform.EngineImage, "engine-image", "ghcr.io/naftiko/ikanos:latest", "The image that runs a Capability.")
	flags.StringVar(&o.platform.ClusterDomain, "cluster-domain", "cluster.local", "The cluster's DNS domain, for status.endpoint.")
	flags.StringVar(&o.platform.IngressClass, "ingress-class", "", "The class of the Ingresses. Empty leaves it to the cluster.")
	flags.StringVar(&o.platform.IngressDomain, "ingress-domain", "", "A public Capability has the host NAME.NAMESPACE.DOMAIN. Empty means localhost.")
	return cmd
}
