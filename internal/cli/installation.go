package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// addInstallationFlags adds the flags that narrow a command to a namespace or a release.
func addInstallationFlags(cmd *cobra.Command, in *v1alpha1.Installation) {
	cmd.Flags().StringVar(&in.Namespace, "in", "", "The namespace, for an application that is in several")
	cmd.Flags().StringVar(&in.Namespace, "app-namespace", "", "The same as --in")
	cmd.Flags().StringVar(&in.Release, "release", "", "The release, which is the label app.kubernetes.io/instance, for an application that has several")
	cmd.MarkFlagsMutuallyExclusive("in", "app-namespace")
}

// installationFlags returns the flags that name an installation, for the example commands that the plugin prints.
func installationFlags(in v1alpha1.Installation) string {
	flags := " --in " + in.Namespace
	if in.Release != "" {
		flags += " --release " + in.Release
	}
	return flags
}

// requireInstallation fails if the flags match nothing. An empty answer would look like "nothing has changed there".
func requireInstallation(app *v1beta1.Application, in v1alpha1.Installation) error {
	status := &app.Status
	all := installation.Names(status, v1alpha1.Installation{})
	if len(all) == 0 || slices.ContainsFunc(all, in.Selects) ||
		slices.ContainsFunc(status.History.ChangeLog, func(e v1alpha1.ChangeLogEntry) bool { return change.Concerns(status, e, in) }) {
		return nil
	}
	return fail(exitNo, "%s does not have %s; it has %s", app.Name, installation.Describe(in), installation.Describe(all...))
}
