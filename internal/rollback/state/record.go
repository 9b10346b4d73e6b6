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
func Append(status *v1alpha1.ApplicationStatus, record v1alpha1.RollbackRecord) {
	if older := Latest(status); older != nil {
		older.Results = slices.DeleteFunc(older.Results, func(r v1alpha1.RollbackResult) bool { return r.Outcome == v1alpha1.OutcomeUnchanged })
		older.Results = older.Results[:min(len(older.Results), maxOlderResults)]
	}
	status.Rollbacks = append(status.Rollbacks[max(0, len(status.Rollbacks)+1-maxRecords):], record)
}

// PinnedSnapshots returns the snapshots that retention must keep for the latest rollback. These are its target
// until it ends, and the snapshot that would undo it until the application changes again.
func PinnedSnapshots(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef) []string {
	switch record := Latest(status); {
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
