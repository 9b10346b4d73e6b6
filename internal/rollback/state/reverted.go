package state

import (
	"slices"
	"time"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A Standing is what became of the objects that the latest successful rollback restored.
type Standing struct {
	// Reverted is an object that went back to what the rollback replaced, or that changed while it was held.
	Reverted *v1alpha1.ResourceRef
	// Superseded is true if nothing was reverted or is held, and an ordinary release has followed.
	Superseded bool
	// UnknownUntil is set while discovery may not yet see the rollback's writes.
	UnknownUntil time.Time
}

// StandingOf compares an application's objects with what was restored. The zero Standing means that the
// rollback still stands.
func StandingOf(status *v1alpha1.ApplicationStatus, objects Objects, now time.Time) Standing {
	record := latestSuccess(status)
	if record == nil || record.CompletedAt == nil {
		return Standing{}
	}
	if until := record.CompletedAt.Add(informerLag); Unrecorded(status) != nil && now.Before(until) {
		return Standing{UnknownUntil: until}
	}
	var standing Standing
	for _, result := range restored(status, record) {
		o := objects[result.String()]
		if asLeft(o, result) {
			continue
		}
		wentBack := o == nil && result.FingerprintBefore == "" || matches(o, result.FingerprintBefore)
		if wentBack || Held(status.Hold, result.ResourceRef) {
			return Standing{Reverted: &result.ResourceRef}
		}
		standing.Superseded = status.Hold == nil
	}
	return standing
}

// restored returns what the given rollback wrote, and the last write of each object that is still held.
func restored(status *v1alpha1.ApplicationStatus, latest *v1alpha1.RollbackRecord) []v1alpha1.RollbackResult {
	var results []v1alpha1.RollbackResult
	seen := map[v1alpha1.ResourceRef]bool{}
	for _, record := range slices.Backward(status.Rollbacks) {
		for _, result := range record.Results {
			if written(result) && !seen[result.ResourceRef] && (record.ID == latest.ID && !PartlyResumed(status) || Held(status.Hold, result.ResourceRef)) {
				results, seen[result.ResourceRef] = append(results, result), true
			}
		}
	}
	return results
}
