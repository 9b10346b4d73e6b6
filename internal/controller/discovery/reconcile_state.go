package discovery

import (
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A reconcileState is one reconciliation of one application.
type reconcileState struct {
	app     *v1alpha1.Application
	objects []*inventory.Object
	burst   informers.Burst
	now     time.Time
	retry   snapshotRetry
	// values holds the whole manifests of ConfigMaps and Secrets, once they have been read.
	values map[*inventory.Object]manifest
	// entry is what this reconciliation added to the history, if anything.
	entry *v1alpha1.ChangeLogEntry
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
