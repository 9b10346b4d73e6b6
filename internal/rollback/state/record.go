// Package state decides how a rollback moves between its states.
package state

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// These keep a status far below etcd's limit.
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

// LatestSuccess returns the latest rollback that succeeded, if one has.
func LatestSuccess(status *v1alpha1.ApplicationStatus) *v1alpha1.RollbackRecord {
	for i := range slices.Backward(status.Rollbacks) {
		if status.Rollbacks[i].Status == v1alpha1.RollbackSuccess {
			return &status.Rollbacks[i]
		}
	}
	return nil
}

// Append adds a rollback, and trims the older ones to what they changed or could not.
func Append(status *v1alpha1.ApplicationStatus, record v1alpha1.RollbackRecord) {
	if older := Latest(status); older != nil {
		older.Results = slices.DeleteFunc(older.Results, func(r v1alpha1.RollbackResult) bool { return r.Outcome == v1alpha1.OutcomeUnchanged })
		older.Results = older.Results[:min(len(older.Results), maxOlderResults)]
	}
	status.Rollbacks = append(status.Rollbacks[max(0, len(status.Rollbacks)+1-maxRecords):], record)
}

// Finish ends a rollback. The cause is empty for a success.
func Finish(record *v1alpha1.RollbackRecord, status v1alpha1.RollbackStatus, cause string) {
	record.Status, record.CompletedAt = status, new(metav1.Now())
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

// Held reports whether a hold, which may be nil, covers an object.
func Held(hold *v1alpha1.Hold, ref v1alpha1.ResourceRef) bool {
	return hold != nil && slices.ContainsFunc(hold.Objects, func(o v1alpha1.HeldObject) bool { return o.ResourceRef == ref })
}
