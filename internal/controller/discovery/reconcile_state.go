package discovery

import (
	"slices"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A reconcileState is one reconciliation of one application.
type reconcileState struct {
	app     *v1alpha1.Application
	objects []*inventory.Object
	members installation.Members
	burst   informers.Burst
	now     time.Time
	retry   snapshotRetry
	// unrecorded is the rollback whose writes were not in the history when this reconciliation began, if any.
	unrecorded *v1alpha1.RollbackRecord
	// bystanders has the installations that have changed only through what they share with another that has changed more.
	bystanders map[v1alpha1.Installation]bool
	// entries is what this reconciliation added to the history.
	entries []v1alpha1.ChangeLogEntry
	// snapshotErrors says why an installation's snapshot could not be taken.
	snapshotErrors map[v1alpha1.Installation]error
	// next is when to reconcile again. Zero means only on an event.
	next time.Time
}

func (rs *reconcileState) wakeAt(t time.Time) {
	if !t.IsZero() && (rs.next.IsZero() || t.Before(rs.next)) {
		rs.next = t
	}
}

func (rs *reconcileState) result(now time.Time) ctrl.Result {
	if rs.next.IsZero() {
		return ctrl.Result{}
	}
	return ctrl.Result{RequeueAfter: max(rs.next.Sub(now), time.Millisecond)}
}

func (rs *reconcileState) rollbackIs(status v1alpha1.RollbackStatus) bool {
	return state.LatestIs(&rs.app.Status, status)
}

func (rs *reconcileState) awaitsRollback(name v1alpha1.Installation) bool {
	return rs.rollbackIs(v1alpha1.RollbackPending) && state.Latest(&rs.app.Status).Installation() == name
}

// paused reports whether a rollback is writing in a namespace. Its writes are to make one generation, and the
// namespace's other releases may share its objects.
func (rs *reconcileState) paused(namespace string) bool {
	return rs.rollbackIs(v1alpha1.RollbackInProgress) && state.Latest(&rs.app.Status).Namespace == namespace
}

func (rs *reconcileState) pausedEverywhere() bool {
	return rs.rollbackIs(v1alpha1.RollbackInProgress) && len(rs.installations()) == 0 &&
		!slices.ContainsFunc(rs.objects, func(o *inventory.Object) bool { return !rs.paused(o.Namespace) })
}

// installations returns those that are not paused, as pointers into the status.
func (rs *reconcileState) installations() []*v1alpha1.InstallationStatus {
	var installations []*v1alpha1.InstallationStatus
	for i, in := range rs.app.Status.Installations {
		if !rs.paused(in.Namespace) {
			installations = append(installations, &rs.app.Status.Installations[i])
		}
	}
	return installations
}

// lastEntry returns the last entry that this reconciliation added for an installation, or nil.
func (rs *reconcileState) lastEntry(name v1alpha1.Installation) *v1alpha1.ChangeLogEntry {
	for i := range slices.Backward(rs.entries) {
		if rs.entries[i].Installation() == name {
			return &rs.entries[i]
		}
	}
	return nil
}

func (rs *reconcileState) skipsDebounce() bool {
	return state.SkipsDebounce(&rs.app.Status, byRef(rs.objects))
}

// settlesAt is when the burst of writes becomes a generation.
func (rs *reconcileState) settlesAt() time.Time {
	if rs.skipsDebounce() {
		return state.AwaitsAuthorsUntil(&rs.app.Status, rs.burst.Last, rs.now)
	}
	return rs.burst.Ends()
}

// syncRequested is true while a request to applications/sync waits for its answer.
func (rs *reconcileState) syncRequested() bool {
	sync := rs.app.Status.LastForceSync
	return sync != nil && (sync.Phase == v1alpha1.SyncQueued || sync.Phase == v1alpha1.SyncRunning)
}
