package discovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// firstTry is the timeout, for each MiB, of a snapshot that is taken with its history entry. It is short, so
	// that a slow store does not delay the entry.
	firstTry = 700 * time.Millisecond
	// laterTries is the timeout of a retry, and of a snapshot that a rollback waits for.
	laterTries = 30 * time.Second
)

// keepSnapshots takes the snapshot that is due, drops those past their retention, and sets the condition Snapshotted.
func (r *reconciler) keepSnapshots(ctx context.Context, rs *reconcileState) error {
	status := &rs.app.Status
	keep, err := r.Settings.SnapshotsPerApplication(ctx)
	if err != nil {
		return err
	}
	if len(rs.objects) == 0 {
		status.History.PendingSnapshot = 0
	}
	switch task := (snapshotTask{generation: status.History.PendingSnapshot, maxPerApp: keep}); {
	case task.generation == 0:
		prune(status, keep)
		if rs.syncRequested() || conditions.GetReason(rs.app, v1alpha1.ConditionSnapshotted) == "KeyMissing" {
			reportSnapshots(rs, r.checkSnapshots(ctx, rs))
		}
	case rs.backsOff(task):
		prune(status, keep)
	default:
		err := r.takeSnapshots(ctx, rs, keep)
		prune(status, keep)
		if err != nil {
			rs.retry = rs.retry.after(task, err, r.Clock.Now())
		} else {
			err = r.checkSnapshots(ctx, rs)
		}
		reportSnapshots(rs, err)
	}
	rs.scheduleRetry()
	return nil
}

func prune(status *v1alpha1.ApplicationStatus, keep int) {
	status.Snapshots = retained(status, status.Snapshots, keep)
	status.Metrics.Derived.SnapshotCount = int32(len(status.Snapshots))
}

func (r *reconciler) takeSnapshots(ctx context.Context, rs *reconcileState, keep int) error {
	status := &rs.app.Status
	if err := r.readValues(ctx, rs); err != nil {
		return err
	}
	if len(r.deltas(rs)) > 0 {
		return errors.New("the application changed before its snapshot was stored")
	}
	var (
		taken []snapshotter.Encoded
		added []v1alpha1.SnapshotRef
	)
	for _, namespace := range status.Namespaces.Items {
		next, err := r.encode(ctx, rs, namespace.Name, status.History.PendingSnapshot, nil)
		if err != nil {
			return err
		}
		taken, added = append(taken, next), append(added, next.Ref)
	}
	all := retained(status, slices.Concat(status.Snapshots, added), keep)
	d := snapshotter.Deposit{Application: rs.app.Name, Taken: taken, Listed: all, Timeout: laterTries, ForRollback: rs.rollbackIs(v1alpha1.RollbackPending)}
	if rs.entry != nil && !d.ForRollback {
		d.Timeout = min(firstTry*time.Duration(1+snapshotter.SizeOf(added)>>20), laterTries)
	}
	if err := r.snapshots.Store(ctx, d); err != nil {
		return err
	}
	status.Snapshots, status.History.PendingSnapshot = all, 0
	return nil
}

// snapshotWith adds a snapshot of the present generation in one namespace, with more objects in it.
func (r *reconciler) snapshotWith(ctx context.Context, rs *reconcileState, namespace string, more []manifest) error {
	if err := r.readValues(ctx, rs); err != nil {
		return err
	}
	status := &rs.app.Status
	taken, err := r.encode(ctx, rs, namespace, status.History.Generation, more)
	if err != nil {
		return err
	}
	all := append(slices.Clip(status.Snapshots), taken.Ref)
	if err := r.snapshots.Store(ctx, snapshotter.Deposit{Application: rs.app.Name, Taken: []snapshotter.Encoded{taken}, Listed: all, Timeout: laterTries, ForRollback: true}); err != nil {
		return err
	}
	status.Snapshots, status.Metrics.Derived.SnapshotCount = all, int32(len(all))
	return nil
}

// checkSnapshots checks that the snapshots' keys exist. For a sync, it reads and decrypts every snapshot.
func (r *reconciler) checkSnapshots(ctx context.Context, rs *reconcileState) error {
	refs := rs.app.Status.Snapshots
	if rs.syncRequested() {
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

func reportSnapshots(rs *reconcileState, err error) {
	reason := "StoreFailed"
	switch {
	case err == nil:
		conditions.MarkTrue(rs.app, v1alpha1.ConditionSnapshotted, "Stored", "The store has the latest snapshot")
		return
	case errors.Is(err, snapshot.ErrTooLarge):
		reason = snapshot.TooLarge
	case errors.Is(err, snapshotter.ErrBudget):
		reason = "BudgetReached"
	case errors.Is(err, snapshot.ErrKeyMissing):
		reason = "KeyMissing"
	case errors.Is(err, snapshot.ErrCorrupt), errors.Is(err, snapshotstore.ErrNotFound):
		reason = "Corrupt"
	}
	// Keep the message while the reason stays. A network error's text differs each time, and would cost a status write.
	if reason != conditions.GetReason(rs.app, v1alpha1.ConditionSnapshotted) || rs.syncRequested() || rs.entry != nil {
		conditions.MarkFalse(rs.app, v1alpha1.ConditionSnapshotted, reason, "%s", change.Clip(err.Error()))
	}
}
