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
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// publish creates the Application, or updates the two fields of its spec that discovery owns.
func (r *reconciler) publish(ctx context.Context, rs *reconcileState) error {
	values := labelValues(rs.objects)
	if len(values) == 0 {
		return nil
	}
	name, managed := values[0], managerOf(rs.objects)
	if rs.app.UID != "" && rs.app.Spec.Name == name && rs.app.Spec.Managed == managed {
		return nil
	}
	if rs.app.Spec.Name, rs.app.Spec.Managed = name, managed; rs.app.UID == "" {
		return r.client.Create(ctx, rs.app)
	}
	return r.client.Update(ctx, rs.app)
}

// labelValues returns the application names in the workloads' labels. Several can map to one object name.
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

func (r *reconciler) expired(rs *reconcileState) bool {
	since := rs.app.Status.AbsentSince
	return len(rs.objects) == 0 && since != nil && !rs.now.Before(since.Add(r.Retention)) && !state.MayHold(&rs.app.Status)
}

// forget deletes an Application whose retention has ended. If it has a display name or a description, only its
// history is cleared, since it may come from Git and would be created again.
func (r *reconciler) forget(ctx context.Context, app *v1alpha1.Application) (err error) {
	before := app.DeepCopy()
	app.Status = v1alpha1.ApplicationStatus{}
	if app.Spec.DisplayName != nil || app.Spec.Description != nil {
		err = r.client.Status().Update(ctx, app)
	} else {
		err = client.IgnoreNotFound(r.client.Delete(ctx, app, client.Preconditions{ResourceVersion: &app.ResourceVersion}))
		r.snapshots.Missing(app.Name)
	}
	r.snapshots.Settle(ctx, before, app, err)
	return err
}

// reportPresence says whether the workloads are there, and starts the retention when they are not.
func (r *reconciler) reportPresence(rs *reconcileState) {
	const condition = v1alpha1.ConditionPublished
	status, now := &rs.app.Status, new(metav1.NewTime(rs.now).Rfc3339Copy())
	switch {
	case len(rs.objects) > 0:
		status.AbsentSince, status.CreatedAt = nil, cmp.Or(status.CreatedAt, now)
		conditions.MarkTrue(rs.app, condition, "Created", "Discovery finds the application's workloads")
	case status.History.Generation == 0:
		conditions.MarkFalse(rs.app, condition, "Pending", "No workload has this application's name yet")
	default:
		status.AbsentSince = cmp.Or(status.AbsentSince, now)
		until := status.AbsentSince.Add(r.Retention)
		conditions.MarkFalse(rs.app, condition, "Pending",
			"The workloads are gone, or in an excluded namespace; the history is kept until %s", until.UTC().Format(time.RFC3339))
		if rs.now.Before(until) {
			rs.wakeAt(until)
		}
	}
}

func finishSync(rs *reconcileState, now time.Time) {
	if !rs.syncRequested() {
		return
	}
	sync := rs.app.Status.LastForceSync
	sync.Phase, sync.StartedAt, sync.CompletedAt = v1alpha1.SyncCompleted, new(metav1.NewTime(rs.now)), new(metav1.NewTime(now))
	if conditions.IsFalse(rs.app, v1alpha1.ConditionSnapshotted) {
		sync.Phase, sync.Error = v1alpha1.SyncFailed, conditions.GetMessage(rs.app, v1alpha1.ConditionSnapshotted)
	}
}
