package discovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Discovery's part in a rollback is to record the state before it, and then the state after.

const (
	// ledgerTime is what a record usually takes to arrive.
	ledgerTime = 350 * time.Millisecond
	// informerTime is how long after a rollback its writes may be missing from the index.
	informerTime = 5 * time.Second
)

func (rs *reconcileState) rollbackIs(status v1alpha1.RollbackStatus) bool {
	latest := state.Latest(&rs.app.Status)
	return latest != nil && latest.Status == status
}

// skipsDebounce is true just before and just after a rollback, which is to be a generation of its own.
func (rs *reconcileState) skipsDebounce() bool {
	latest := unrecordedRollback(rs)
	if latest == nil {
		return rs.rollbackIs(v1alpha1.RollbackPending)
	}
	objects := byRef(rs.objects)
	return !slices.ContainsFunc(latest.Results, func(r v1alpha1.RollbackResult) bool {
		return r.FingerprintAfter != "" && !matches(objects[r.String()], r.FingerprintAfter)
	})
}

// settlesAt is when the burst of writes makes a generation.
func (rs *reconcileState) settlesAt() time.Time {
	switch {
	case !rs.skipsDebounce():
		return rs.burst.Ends()
	case rs.rollbackIs(v1alpha1.RollbackPending) && rs.now.Sub(state.Latest(&rs.app.Status).TriggeredAt.Time) < 2*time.Second:
		return rs.burst.Last.Add(ledgerTime)
	default:
		return time.Time{}
	}
}

// startRollback hands a pending rollback on, once the state before it is safe.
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
		state.Finish(record, v1alpha1.RollbackFailed, "the state before it could not be snapshotted: "+err.Error())
		return
	}
	record.Status, record.StartedAt = v1alpha1.RollbackInProgress, new(metav1.NewTime(rs.now))
	present := len(strays) > 0 || slices.ContainsFunc(rs.objects, func(o *inventory.Object) bool { return o.Namespace == record.Namespace })
	for _, ref := range rs.app.Status.Snapshots {
		if present && ref.Namespace == record.Namespace {
			record.SnapshotBefore = ref.ID
		}
	}
}

// readStrays returns the objects that a rollback will overwrite though they have left the application.
// No snapshot of it holds them as they are now.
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

// unrecordedRollback returns the latest rollback if it wrote something that is not yet in the history.
func unrecordedRollback(rs *reconcileState) *v1alpha1.RollbackRecord {
	latest := state.Latest(&rs.app.Status)
	if latest == nil || latest.CompletedAt == nil ||
		!slices.ContainsFunc(latest.Results, func(r v1alpha1.RollbackResult) bool { return r.FingerprintAfter != "" }) {
		return nil
	}
	history := rs.app.Status.History
	if slices.ContainsFunc(history.ChangeLog, func(e v1alpha1.ChangeLogEntry) bool { return e.RollbackID == latest.ID }) ||
		history.LastModifiedAt != nil && history.LastModifiedAt.After(latest.CompletedAt.Add(informerTime)) {
		return nil
	}
	return latest
}

// matches leaves out the replicas where the fingerprint does, as a rollback's does for an autoscaler.
func matches(o *inventory.Object, fingerprint string) bool {
	return o != nil && (fingerprint == string(o.Fingerprint()) || fingerprint == o.Digest)
}

// attributeToRollback names the requester as the author of what a rollback wrote, and returns its id.
func attributeToRollback(rs *reconcileState, deltas []change.Delta) (id string) {
	record := unrecordedRollback(rs)
	for i := 0; record != nil && i < len(deltas); i++ {
		if d := &deltas[i]; slices.ContainsFunc(record.Results, func(r v1alpha1.RollbackResult) bool {
			return r.ResourceRef == d.Ref && matches(d.After, r.FingerprintAfter)
		}) {
			d.Author = change.Author{User: record.TriggeredBy, Plans: record.ContradictsPlans}
			d.Scaler, id = d.Author, record.ID
		}
	}
	return id
}
