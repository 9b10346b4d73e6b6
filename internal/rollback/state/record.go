package state

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// These limits keep a status far below etcd's size limit.
const (
	maxRecords      = 10
	maxOlderResults = 20
	maxErrorBytes   = 1000
)

// Latest returns the application's latest rollback, if it has had one.
func Latest(status *v1alpha1.ApplicationStatus) *v1alpha1.RollbackRecord {
	if len(status.Rollbacks) == 0 {
		return nil
	}
	return &status.Rollbacks[len(status.Rollbacks)-1]
}

// LatestIs reports whether the application's latest rollback is in the given state.
func LatestIs(status *v1alpha1.ApplicationStatus, wanted v1alpha1.RollbackStatus) bool {
	latest := Latest(status)
	return latest != nil && latest.Status == wanted
}

func latestSuccess(status *v1alpha1.ApplicationStatus) *v1alpha1.RollbackRecord {
	for i := range slices.Backward(status.Rollbacks) {
		if status.Rollbacks[i].Status == v1alpha1.RollbackSuccess {
			return &status.Rollbacks[i]
		}
	}
	return nil
}

// Append adds a rollback. The previous one loses its results for unchanged objects, and keeps at most 20 others.
// A full list drops the oldest rollback that is not the latest of its installation, if there is one.
func Append(status *v1alpha1.ApplicationStatus, record v1alpha1.RollbackRecord) {
	if older := Latest(status); older != nil {
		older.Results = slices.DeleteFunc(older.Results, func(r v1alpha1.RollbackResult) bool { return r.Outcome == v1alpha1.OutcomeUnchanged })
		older.Results = older.Results[:min(len(older.Results), maxOlderResults)]
	}
	status.Rollbacks = append(status.Rollbacks, record)
	for len(status.Rollbacks) > maxRecords {
		i := max(0, slices.IndexFunc(status.Rollbacks, func(r v1alpha1.RollbackRecord) bool { return followed(status, &r) }))
		status.Rollbacks = slices.Delete(status.Rollbacks, i, i+1)
	}
}

// followed reports whether a rollback's installation has had a later one.
func followed(status *v1alpha1.ApplicationStatus, record *v1alpha1.RollbackRecord) bool {
	for _, other := range slices.Backward(status.Rollbacks) {
		if other.Installation() == record.Installation() {
			return other.ID != record.ID
		}
	}
	return false
}

// PinnedSnapshots returns the snapshots that retention must keep for each installation's latest rollback. These are
// its target until it ends, and the snapshot that would undo it until the installation changes again.
// That of a rollback which prunes stays as long as its record, because it may have the only copy of what was deleted.
func PinnedSnapshots(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef) []string {
	var pinned []string
	for i := range status.Rollbacks {
		switch record := &status.Rollbacks[i]; {
		case !record.Finished():
			pinned = append(pinned, record.TargetSnapshotID, record.SnapshotBefore)
		case record.Prune, !followed(status, record) && madeLatestChange(status, record, snapshots):
			pinned = append(pinned, record.SnapshotBefore)
		}
	}
	return pinned
}

func madeLatestChange(status *v1alpha1.ApplicationStatus, record *v1alpha1.RollbackRecord, snapshots []v1alpha1.SnapshotRef) bool {
	i := slices.IndexFunc(status.History.ChangeLog, func(e v1alpha1.ChangeLogEntry) bool {
		return e.RollbackID == record.ID && e.Installation().Selects(record.Installation())
	})
	return i >= 0 && !slices.ContainsFunc(snapshots, func(ref v1alpha1.SnapshotRef) bool {
		return ref.Installation() == record.Installation() && ref.Generation > status.History.ChangeLog[i].Generation
	})
}

// finish ends a rollback. The cause is empty unless it failed.
func finish(record *v1alpha1.RollbackRecord, status v1alpha1.RollbackStatus, cause string, now time.Time) {
	record.Status, record.CompletedAt = status, new(metav1.NewTime(now))
	record.Error = strings.ToValidUTF8(cause[:min(len(cause), maxErrorBytes)], "")
	if status == v1alpha1.RollbackSuccess {
		record.RestoredGeneration = record.TargetGeneration
	}
	for i := range record.Results {
		if result := &record.Results[i]; result.Outcome == v1alpha1.OutcomePending {
			result.Outcome, result.Message = v1alpha1.OutcomeSkipped, "the rollback ended before it was written"
		}
	}
}
