package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func snapshotsCommand(s *session) *cobra.Command {
	var (
		o  *output
		in v1alpha1.Installation
	)
	cmd := s.applicationCommand("snapshots", "List the states that an application can be rolled back to", func(ctx context.Context, name string) error {
		var (
			list v1beta1.SnapshotList
			app  v1beta1.Application
		)
		if err := s.get(ctx, &list, applications, name, "snapshots"); err != nil {
			return err
		}
		if err := s.get(ctx, &app, applications, name); err != nil {
			return err
		}
		if err := requireInstallation(&app, in); err != nil {
			return err
		}
		list.Items = slices.DeleteFunc(list.Items, func(item v1beta1.Snapshot) bool { return !in.Selects(item.Installation()) })
		return o.print(s.out, list, func() { s.printSnapshots(&app, list.Items) })
	})
	o = addOutput(cmd)
	addInstallationFlags(cmd, &in)
	return cmd
}

func (s *session) printSnapshots(app *v1beta1.Application, snapshots []v1beta1.Snapshot) {
	var rows [][]any
	for _, item := range snapshots {
		ref := item.SnapshotRef
		rows = append(rows, []any{
			ref.Generation, ref.ID, ref.Namespace, stamp(ref.TakenAt), ref.ChangeClass, ref.Severity, ref.Size,
			cmp.Or(ref.Release, "-"), targetsAt(&app.Status, ref),
		})
	}
	s.printRows([]string{"GENERATION", "ID", "NAMESPACE", "TAKEN", "CLASS", "SEVERITY", "BYTES", "RELEASE", "TARGET"}, rows, app.Name+" has no snapshots.")
}

// targetsAt returns the words with which --to can name a snapshot.
func targetsAt(status *v1alpha1.ApplicationStatus, ref v1alpha1.SnapshotRef) string {
	var targets []string
	in := status.InstallationNamed(ref.Installation())
	if in != nil && in.LastHealthy == ref.ID {
		targets = append(targets, string(v1beta1.ToLastHealthy))
	}
	if in != nil && in.Previous == ref.ID {
		targets = append(targets, string(v1beta1.ToPrevious))
	}
	return strings.Join(targets, ", ")
}
