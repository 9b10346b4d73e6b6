package discovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// A first try, for each MiB, must not hold up the entry that it belongs to; a second may take its time.
	firstTry, laterTries = 700 * time.Millisecond, 30 * time.Second
	retryInterval        = 3 * time.Second
)

// keepSnapshots takes the snapshot that is due, drops those past their retention, and says how they stand.
func (r *reconciler) keepSnapshots(ctx context.Context, p *reconcileState) error {
	status := &p.app.Status
	keep, err := r.Settings.SnapshotsPerApplication(ctx)
	if err != nil {
		return err
	}
	if len(p.objects) == 0 {
		status.History.PendingSnapshot = 0
	}
	due := status.History.PendingSnapshot != 0
	if due {
		err = r.takeSnapshots(ctx, p, keep)
	}
	status.Snapshots = retained(status, status.Snapshots, keep)
	status.Metrics.Derived.SnapshotCount = int32(len(status.Snapshots))

	if err == nil && !due && !p.syncRequested() && conditions.GetReason(p.app, v1alpha1.ConditionSnapshotted) != "KeyMissing" {
		return nil
	}
	if err == nil {
		err = r.checkSnapshots(ctx, p)
	}
	reportSnapshots(p, err)
	return nil
}

func (r *reconciler) takeSnapshots(ctx context.Context, p *reconcileState, keep int) error {
	status := &p.app.Status
	if err := r.readValues(ctx, p); err != nil {
		return err
	}
	if len(r.deltas(p)) > 0 {
		return errors.New("the application changed before its snapshot was stored")
	}
	var (
		taken []encoded
		added []v1alpha1.SnapshotRef
	)
	for _, namespace := range status.Namespaces.Items {
		next, err := r.encode(ctx, p, namespace.Name, status.History.PendingSnapshot, nil)
		if err != nil {
			return err
		}
		taken, added = append(taken, next), append(added, next.ref)
	}
	all := retained(status, slices.Concat(status.Snapshots, added), keep)
	d := deposit{application: p.app.Name, taken: taken, listed: all, timeout: laterTries, forRollback: p.rollbackIs(v1alpha1.RollbackPending)}
	if p.entry != nil && !d.forRollback {
		d.timeout = min(firstTry*time.Duration(1+sizeOf(added)>>20), laterTries)
	}
	if err := r.snapshots.store(ctx, d); err != nil {
		return err
	}
	status.Snapshots, status.History.PendingSnapshot = all, 0
	return nil
}

// snapshotWith adds a snapshot of the present generation in one namespace, with more objects in it.
func (r *reconciler) snapshotWith(ctx context.Context, p *reconcileState, namespace string, more []manifest) error {
	if err := r.readValues(ctx, p); err != nil {
		return err
	}
	status := &p.app.Status
	taken, err := r.encode(ctx, p, namespace, status.History.Generation, more)
	if err != nil {
		return err
	}
	all := append(slices.Clip(status.Snapshots), taken.ref)
	if err := r.snapshots.store(ctx, deposit{application: p.app.Name, taken: []encoded{taken}, listed: all, timeout: laterTries, forRollback: true}); err != nil {
		return err
	}
	status.Snapshots, status.Metrics.Derived.SnapshotCount = all, int32(len(all))
	return nil
}

// checkSnapshots looks for the snapshots' keys and, for a sync, reads them all.
func (r *reconciler) checkSnapshots(ctx context.Context, p *reconcileState) error {
	refs := p.app.Status.Snapshots
	if p.syncRequested() {
		ctx, cancel := context.WithTimeout(ctx, laterTries)
		defer cancel()
		for _, ref := range refs {
			if _, err := r.Archive.Manifests(ctx, ref); err != nil {
				return err
			}
		}
		return nil
	}
	return r.Archive.CheckKeys(ctx, refs)
}

func reportSnapshots(p *reconcileState, err error) {
	reason := "StoreFailed"
	switch {
	case err == nil:
		conditions.MarkTrue(p.app, v1alpha1.ConditionSnapshotted, "Stored", "The store has the latest snapshot")
		return
	case errors.Is(err, snapshot.ErrTooLarge):
		reason = snapshot.TooLarge
	case errors.Is(err, errBudget):
		reason = "BudgetReached"
	case errors.Is(err, snapshot.ErrKeyMissing):
		reason = "KeyMissing"
	case errors.Is(err, snapshot.ErrCorrupt), errors.Is(err, snapshotstore.ErrNotFound):
		reason = "Corrupt"
	}
	// The text of a network error differs from try to try, and each new text would be a write.
	if reason != conditions.GetReason(p.app, v1alpha1.ConditionSnapshotted) || p.syncRequested() || p.entry != nil {
		conditions.MarkFalse(p.app, v1alpha1.ConditionSnapshotted, reason, "%s", change.Clip(err.Error()))
	}
	if p.app.Status.History.PendingSnapshot != 0 && reason != snapshot.TooLarge { // Only a change mends that.
		p.wakeAt(time.Now().Add(retryInterval))
	}
}
