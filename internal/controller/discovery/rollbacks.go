package discovery

import (
	"context"
	"errors"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// startRollback starts a pending rollback if the state before it is in a snapshot, and fails it otherwise.
func (r *reconciler) startRollback(ctx context.Context, rs *reconcileState) {
	if !rs.rollbackIs(v1alpha1.RollbackPending) {
		return
	}
	record := state.Latest(&rs.app.Status)
	var (
		strays []manifest
		err    error
	)
	if rs.app.Status.History.PendingSnapshot != 0 {
		err = errors.New(conditions.GetMessage(rs.app, v1alpha1.ConditionSnapshotted))
	} else if strays, err = r.readStrays(ctx, rs, record); len(strays) > 0 {
		err = r.snapshotWith(ctx, rs, record.Namespace, strays)
	}
	if err != nil {
		state.FailToStart(&rs.app.Status, err, r.Clock.Now())
		return
	}
	inNamespace := func(o *inventory.Object) bool { return o.Namespace == record.Namespace }
	state.Start(&rs.app.Status, len(strays) > 0 || slices.ContainsFunc(rs.objects, inNamespace), rs.now)
}

// readStrays returns the objects that a rollback will overwrite although they have left the application.
// None of the application's snapshots has their current state.
func (r *reconciler) readStrays(ctx context.Context, rs *reconcileState, record *v1alpha1.RollbackRecord) ([]manifest, error) {
	var strays []manifest
	for _, result := range record.Results {
		if result.Action != v1alpha1.ActionUpdate || slices.Contains(rs.app.Status.Resources, result.ResourceRef) {
			continue
		}
		_, whole, err := r.readLive(ctx, inventory.KindAt(result.APIVersion, result.Kind), result.ResourceRef)
		if client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if err == nil {
			strays = append(strays, whole)
		}
	}
	return strays, nil
}

// attributeToRollback makes the requester the author of what a rollback wrote, and returns the rollback's ID.
func attributeToRollback(rs *reconcileState, deltas []change.Delta) (id string) {
	record := state.Unrecorded(&rs.app.Status)
	if record == nil {
		return ""
	}
	for i := range deltas {
		if d := &deltas[i]; state.Wrote(record, d.Ref, d.After) {
			d.Author = change.Author{User: record.TriggeredBy, Plans: record.ContradictsPlans}
			d.Scaler, id = d.Author, record.ID
		}
	}
	return id
}

// reportReversion updates the condition RollbackReverted, which the rollback controller sets to False on success.
func reportReversion(rs *reconcileState) {
	const condition = v1alpha1.ConditionRollbackReverted
	if !conditions.IsFalse(rs.app, condition) {
		return
	}
	switch standing := state.StandingOf(&rs.app.Status, byRef(rs.objects), rs.now); {
	case standing.Reverted != nil:
		conditions.MarkTrue(rs.app, condition, "Reverted", "%s is no longer as it was restored; see the history for who changed it", *standing.Reverted)
	case standing.Superseded:
		conditions.Delete(rs.app, condition)
	default:
		rs.wakeAt(standing.UnknownUntil)
	}
}
