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

func (p *reconcileState) rollbackIs(status v1alpha1.RollbackStatus) bool {
	latest := state.Latest(&p.app.Status)
	return latest != nil && latest.Status == status
}

// skipsDebounce is true just before and just after a rollback, which is to be a generation of its own.
func (p *reconcileState) skipsDebounce() bool {
	latest := unrecordedRollback(p)
	if latest == nil {
		return p.rollbackIs(v1alpha1.RollbackPending)
	}
	objects := byRef(p.objects)
	return !slices.ContainsFunc(latest.Results, func(r v1alpha1.RollbackResult) bool {
		return r.FingerprintAfter != "" && !matches(objects[r.String()], r.FingerprintAfter)
	})
}

// settlesAt is when the burst of writes makes a generation.
func (p *reconcileState) settlesAt() time.Time {
	switch {
	case !p.skipsDebounce():
		return p.burst.ends()
	case p.rollbackIs(v1alpha1.RollbackPending) && p.now.Sub(state.Latest(&p.app.Status).TriggeredAt.Time) < 2*time.Second:
		return p.burst.last.Add(ledgerTime)
	default:
		return time.Time{}
	}
}

// startRollback hands a pending rollback on, once the state before it is safe.
func (r *reconciler) startRollback(ctx context.Context, p *reconcileState) {
	if !p.rollbackIs(v1alpha1.RollbackPending) {
		return
	}
	record := state.Latest(&p.app.Status)
	var (
		strays []manifest
		err    error
	)
	if p.app.Status.History.PendingSnapshot != 0 {
		err = errors.New(conditions.GetMessage(p.app, v1alpha1.ConditionSnapshotted))
	} else if strays, err = r.readStrays(ctx, p, record); len(strays) > 0 {
		err = r.snapshotWith(ctx, p, record.Namespace, strays)
	}
	if err != nil {
		state.Finish(record, v1alpha1.RollbackFailed, "the state before it could not be snapshotted: "+err.Error())
		return
	}
	record.Status, record.StartedAt = v1alpha1.RollbackInProgress, new(metav1.NewTime(p.now))
	present := len(strays) > 0 || slices.ContainsFunc(p.objects, func(o *inventory.Object) bool { return o.Namespace == record.Namespace })
	for _, ref := range p.app.Status.Snapshots {
		if present && ref.Namespace == record.Namespace {
			record.SnapshotBefore = ref.ID
		}
	}
}

// readStrays returns the objects that a rollback will overwrite though they have left the application.
// No snapshot of it holds them as they are now.
func (r *reconciler) readStrays(ctx context.Context, p *reconcileState, record *v1alpha1.RollbackRecord) ([]manifest, error) {
	var strays []manifest
	for _, result := range record.Results {
		if result.Action != v1alpha1.ActionUpdate || slices.Contains(p.app.Status.Resources, result.ResourceRef) {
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
func unrecordedRollback(p *reconcileState) *v1alpha1.RollbackRecord {
	latest := state.Latest(&p.app.Status)
	if latest == nil || latest.CompletedAt == nil ||
		!slices.ContainsFunc(latest.Results, func(r v1alpha1.RollbackResult) bool { return r.FingerprintAfter != "" }) {
		return nil
	}
	history := p.app.Status.History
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
func attributeToRollback(p *reconcileState, deltas []change.Delta) (id string) {
	record := unrecordedRollback(p)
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
