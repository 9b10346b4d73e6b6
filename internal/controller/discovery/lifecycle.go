package discovery

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// publish creates the application, or brings the part of its spec that is ours up to date.
func (r *reconciler) publish(ctx context.Context, p *reconcileState) error {
	values := labelValues(p.objects)
	if len(values) == 0 {
		return nil
	}
	name, managed := values[0], managerOf(p.objects)
	if p.app.UID != "" && p.app.Spec.Name == name && p.app.Spec.Managed == managed {
		return nil
	}
	if p.app.Spec.Name, p.app.Spec.Managed = name, managed; p.app.UID == "" {
		return r.client.Create(ctx, p.app)
	}
	return r.client.Update(ctx, p.app)
}

// labelValues returns the names that an application's workloads give it. Several can make one object name.
func labelValues(objects []*inventory.Object) []string {
	var values []string
	for _, o := range objects {
		if o.Workload != nil {
			values = append(values, o.Labelled)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (r *reconciler) expired(p *reconcileState) bool {
	since := p.app.Status.AbsentSince
	return len(p.objects) == 0 && since != nil && !p.now.Before(since.Add(r.Retention)) && !p.rollbackIs(v1alpha1.RollbackPending) && p.app.Status.Hold == nil
}

// forget deletes an application whose retention has ended. One that somebody declared only loses its
// history, since Git would create it again.
func (r *reconciler) forget(ctx context.Context, app *v1alpha1.Application) (err error) {
	snapshots := app.Status.Snapshots
	if app.Spec.DisplayName != nil || app.Spec.Description != nil {
		app.Status = v1alpha1.ApplicationStatus{}
		err = r.client.Status().Update(ctx, app)
	} else {
		err = client.IgnoreNotFound(r.client.Delete(ctx, app, client.Preconditions{ResourceVersion: &app.ResourceVersion}))
	}
	r.snapshots.discard(ctx, snapshots, nil, err == nil)
	return err
}

// reportPresence says whether the workloads are there, and starts the retention when they are not.
func (r *reconciler) reportPresence(p *reconcileState) {
	const condition = v1alpha1.ConditionPublished
	status, now := &p.app.Status, new(metav1.NewTime(p.now).Rfc3339Copy())
	switch {
	case len(p.objects) > 0:
		status.AbsentSince, status.CreatedAt = nil, cmp.Or(status.CreatedAt, now)
		conditions.MarkTrue(p.app, condition, "Created", "Discovery finds the application's workloads")
	case status.History.Generation == 0:
		conditions.MarkFalse(p.app, condition, "Pending", "No workload has this application's name yet")
	default:
		status.AbsentSince = cmp.Or(status.AbsentSince, now)
		until := status.AbsentSince.Add(r.Retention)
		conditions.MarkFalse(p.app, condition, "Pending",
			"The workloads are gone, or in an excluded namespace; the history is kept until %s", until.UTC().Format(time.RFC3339))
		if p.now.Before(until) {
			p.wakeAt(until)
		}
	}
}

func finishSync(p *reconcileState) {
	if !p.syncRequested() {
		return
	}
	sync := p.app.Status.LastForceSync
	sync.Phase, sync.StartedAt, sync.CompletedAt = v1alpha1.SyncCompleted, new(metav1.NewTime(p.now)), new(metav1.Now())
	if conditions.IsFalse(p.app, v1alpha1.ConditionSnapshotted) {
		sync.Phase, sync.Error = v1alpha1.SyncFailed, conditions.GetMessage(p.app, v1alpha1.ConditionSnapshotted)
	}
}
