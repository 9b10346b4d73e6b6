package discovery

import (
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A reconcileState is one reconciliation of one application.
type reconcileState struct {
	app     *v1alpha1.Application
	objects []*inventory.Object
	burst   informers.Burst
	now     time.Time
	// values holds the whole manifests of ConfigMaps and Secrets, once they have been read.
	values map[*inventory.Object]manifest
	// entry is what the pass added to the history, if anything.
	entry *v1alpha1.ChangeLogEntry
	// next is when to look again, if ever.
	next time.Time
}

func (rs *reconcileState) wakeAt(t time.Time) {
	if !t.IsZero() && (rs.next.IsZero() || t.Before(rs.next)) {
		rs.next = t
	}
}

func (rs *reconcileState) result() ctrl.Result {
	if rs.next.IsZero() {
		return ctrl.Result{}
	}
	return ctrl.Result{RequeueAfter: max(time.Until(rs.next), time.Millisecond)}
}

// syncRequested is true when someone waits for this pass.
func (rs *reconcileState) syncRequested() bool {
	sync := rs.app.Status.LastForceSync
	return sync != nil && (sync.Phase == v1alpha1.SyncQueued || sync.Phase == v1alpha1.SyncRunning)
}
