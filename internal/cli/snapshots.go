package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func snapshotsCommand(s *session) *cobra.Command {
	var o *output
	cmd := s.applicationCommand("snapshots", "List the states that an application can be rolled back to", func(ctx context.Context, name string) error {
		var list v1beta1.SnapshotList
		if err := s.get(ctx, &list, applications, name, "snapshots"); err != nil {
			return err
		}
		return o.print(s.out, list, func() {
			var rows [][]any
			for _, item := range list.Items {
				ref := item.SnapshotRef
				rows = append(rows, []any{ref.Generation, ref.ID, ref.Namespace, stamp(ref.TakenAt), ref.ChangeClass, ref.Severity, ref.Size})
			}
			s.printRows([]string{"GENERATION", "ID", "NAMESPACE", "TAKEN", "CLASS", "SEVERITY", "BYTES"}, rows, name+" has no snapshots.")
		})
	})
	o = addOutput(cmd)
	return cmd
}
