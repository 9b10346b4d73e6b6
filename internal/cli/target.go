package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// target holds the flags that name a snapshot to go back to.
type target struct {
	to             string
	in             v1alpha1.Installation
	prune          bool
	includeSecrets bool
}

func (t *target) addFlags(s *session, cmd *cobra.Command) {
	cmd.Flags().StringVar(&t.to, "to", "", "last-healthy, previous, a generation, or the id of a snapshot")
	addInstallationFlags(cmd, &t.in)
	cmd.Flags().BoolVar(&t.prune, "prune", false, "Delete the objects that were created since; the preview names those that stay, such as claims")
	cmd.Flags().BoolVar(&t.includeSecrets, "include-secrets", false, "Restore Secrets too, and with them any credential that was rotated since")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("to", candidates(s.generations).complete))
}

func (t *target) spec() (v1beta1.RollbackSpec, error) { return t.specFor("--to", t.to) }

func (t *target) specFor(flag, value string) (v1beta1.RollbackSpec, error) {
	spec := v1beta1.RollbackSpec{Namespace: t.in.Namespace, Release: t.in.Release, Prune: t.prune, IncludeSecrets: t.includeSecrets}
	switch generation, err := strconv.ParseInt(value, 10, 64); {
	case value == "":
		return spec, fmt.Errorf("%s must name last-healthy, previous, a generation or a snapshot; kubectl telark snapshots lists them", flag)
	case value == string(v1beta1.ToLastHealthy) || value == string(v1beta1.ToPrevious):
		spec.To = v1beta1.RollbackTarget(value)
	case err != nil:
		spec.SnapshotID = value
	case generation < 1:
		return spec, fmt.Errorf("%s names a generation, and those start at 1", flag)
	default:
		spec.Generation = generation
	}
	return spec, nil
}
