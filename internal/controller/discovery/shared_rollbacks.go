package discovery

import (
	"context"
	"slices"

	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// attributeToOthersRollbacks names the requester where the rollback of another application wrote an object of this one.
// The author log has only the controllers' account for such a write.
func (r *reconciler) attributeToOthersRollbacks(ctx context.Context, rs *reconcileState, deltas []change.Delta) error {
	controllers := policy.ControllerIn(rs.app.Namespace)
	byControllers := func(d change.Delta) bool { return d.Author.User == controllers || d.Scaler.User == controllers }
	if rs.unrecorded != nil || !slices.ContainsFunc(deltas, byControllers) {
		return nil
	}
	var applications v1alpha1.ApplicationList
	if err := r.client.List(ctx, &applications, appcache.Outlines); err != nil {
		return err
	}
	for i, d := range deltas {
		if record := lastToChange(applications.Items, d.Ref); record != nil && byControllers(d) {
			author := requesterOf(record)
			deltas[i].Author, deltas[i].Scaler = author, author
		}
	}
	return nil
}

// lastToChange returns the last rollback to start that was to write or delete an object, or nil.
func lastToChange(applications []v1alpha1.Application, ref v1alpha1.ResourceRef) (last *v1alpha1.RollbackRecord) {
	changes := func(result v1alpha1.RollbackResult) bool {
		return result.ResourceRef == ref && slices.Contains(changingActions, result.Action)
	}
	for i := range applications {
		for j := range applications[i].Status.Rollbacks {
			record := &applications[i].Status.Rollbacks[j]
			if record.StartedAt != nil && slices.ContainsFunc(record.Results, changes) && (last == nil || !record.StartedAt.Before(last.StartedAt)) {
				last = record
			}
		}
	}
	return last
}

var changingActions = []v1alpha1.RestoreAction{v1alpha1.ActionCreate, v1alpha1.ActionUpdate, v1alpha1.ActionDelete}
