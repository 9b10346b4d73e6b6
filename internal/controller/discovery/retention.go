package discovery

import (
	"maps"
	"slices"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// maxSnapshots caps the list in a status, for an application in many namespaces.
const maxSnapshots = 500

// retained returns the snapshots of the last generations that have any, and those that are pinned.
func retained(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef, keep int) []v1alpha1.SnapshotRef {
	pinned := slices.Concat(usedByRollback(status, snapshots), waysBack(status, snapshots))
	var (
		kept        []v1alpha1.SnapshotRef
		generations int
		generation  int64
	)
	for _, ref := range slices.Backward(snapshots) {
		if ref.Generation != generation {
			generations, generation = generations+1, ref.Generation
		}
		if generations <= keep && len(kept) < maxSnapshots || slices.Contains(pinned, ref.ID) {
			kept = append(kept, ref)
		}
	}
	slices.Reverse(kept)
	return kept
}

// usedByRollback returns the snapshot that a rollback is about to restore, and the one that would undo
// it for as long as it is the latest change.
func usedByRollback(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef) []string {
	switch record := state.Latest(status); {
	case record == nil || len(snapshots) == 0:
	case !record.Finished():
		return []string{record.TargetSnapshotID, record.SnapshotBefore}
	case slices.ContainsFunc(status.History.ChangeLog, func(e v1alpha1.ChangeLogEntry) bool {
		return e.RollbackID == record.ID && e.Generation >= snapshots[len(snapshots)-1].Generation
	}):
		return []string{record.SnapshotBefore}
	}
	return nil
}

// waysBack returns, for an application in several namespaces, the snapshot before the latest release
// in each. Otherwise a few changes in staging would leave production nothing to roll back to.
func waysBack(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef) []string {
	if status.Namespaces.Total < 2 {
		return nil
	}
	byNamespace := map[string]string{}
	for _, entry := range status.History.ChangeLog {
		i := slices.IndexFunc(snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.ID == entry.SnapshotBefore })
		if i >= 0 && !change.Routine(entry) {
			byNamespace[snapshots[i].Namespace] = entry.SnapshotBefore
		}
	}
	return slices.Collect(maps.Values(byNamespace))
}
