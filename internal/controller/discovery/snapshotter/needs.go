package snapshotter

import (
	"github.com/telark/apiserver/internal/history/fairshare"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// snapshotsOf returns what a status lists, with how much each snapshot is needed.
func snapshotsOf(application string, status *v1alpha1.ApplicationStatus) []fairshare.Snapshot {
	needs := map[string]fairshare.Need{}
	raise := func(need fairshare.Need, ids ...string) {
		for _, id := range ids {
			needs[id] = max(needs[id], need)
		}
	}
	raise(fairshare.WayBack, state.PinnedSnapshots(status, status.Snapshots)...)
	for i, in := range status.Installations {
		if waysBack := installation.WaysBack(status, &status.Installations[i]); len(waysBack) > 0 {
			raise(fairshare.WayBack, waysBack...)
			raise(fairshare.LastWayBack, waysBack[0])
		}
		if latest := installation.Latest(status, in.Installation); latest != nil {
			raise(fairshare.Latest, latest.ID)
		}
	}
	if record := state.Latest(status); record != nil && !record.Finished() {
		raise(fairshare.InUse, record.TargetSnapshotID, record.SnapshotBefore)
		if latest := installation.Latest(status, record.Installation()); latest != nil {
			raise(fairshare.InUse, latest.ID)
		}
	}
	snapshots := make([]fairshare.Snapshot, len(status.Snapshots))
	for i, ref := range status.Snapshots {
		snapshots[i] = fairshare.Snapshot{SnapshotRef: &ref, Application: application, Need: needs[ref.ID]}
	}
	return snapshots
}
