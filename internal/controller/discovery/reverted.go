package discovery

import (
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// watchRollback reports a rollback as reverted when an object goes back to what it replaced, or
// changes at all under a hold. Any other change is just the next release.
func watchRollback(rs *reconcileState) {
	const condition = v1alpha1.ConditionRollbackReverted
	record := state.LatestSuccess(&rs.app.Status)
	if record == nil || record.CompletedAt == nil || !conditions.IsFalse(rs.app, condition) {
		return
	}
	if until := record.CompletedAt.Add(informerTime); unrecordedRollback(rs) != nil && rs.now.Before(until) {
		rs.wakeAt(until)
		return
	}
	objects, hold := byRef(rs.objects), rs.app.Status.Hold
	for _, result := range restored(&rs.app.Status, record) {
		o := objects[result.String()]
		if matches(o, result.FingerprintAfter) {
			continue
		}
		wentBack := o == nil && result.FingerprintBefore == "" || matches(o, result.FingerprintBefore)
		if wentBack || state.Held(hold, result.ResourceRef) {
			conditions.MarkTrue(rs.app, condition, "Reverted", "%s is no longer as it was restored; see the history for who changed it", result.ResourceRef)
			return
		}
		if hold == nil {
			conditions.Delete(rs.app, condition)
		}
	}
}

// restored returns what the latest rollback wrote, and the last write of each object that is still held.
func restored(status *v1alpha1.ApplicationStatus, latest *v1alpha1.RollbackRecord) []v1alpha1.RollbackResult {
	var results []v1alpha1.RollbackResult
	seen := map[v1alpha1.ResourceRef]bool{}
	for _, record := range slices.Backward(status.Rollbacks) {
		for _, result := range record.Results {
			if result.FingerprintAfter != "" && !seen[result.ResourceRef] && (record.ID == latest.ID || state.Held(status.Hold, result.ResourceRef)) {
				results, seen[result.ResourceRef] = append(results, result), true
			}
		}
	}
	return results
}
