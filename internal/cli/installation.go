package cli

import (
	"github.com/spf13/cobra"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// addInstallationFlags adds the flags that narrow a command to a namespace or a release.
func addInstallationFlags(cmd *cobra.Command, in *v1alpha1.Installation) {
	cmd.Flags().StringVar(&in.Namespace, "in", "", "The namespace, for an application that is in several")
	cmd.Flags().StringVar(&in.Namespace, "app-namespace", "", "The same as --in")
	cmd.Flags().StringVar(&in.Release, "release", "", "The release, which is the label app.kubernetes.io/instance, for an application that has several")
	cmd.MarkFlagsMutuallyExclusive("in", "app-namespace")
}
