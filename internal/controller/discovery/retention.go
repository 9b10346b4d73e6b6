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

// retained returns the snapshots of the last keep generations that have one, and the pinned snapshots.
func retained(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef, keep int) []v1alpha1.SnapshotRef {
	pinned := slices.Concat(state.PinnedSnapshots(status, snapshots), waysBack(status, snapshots))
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
