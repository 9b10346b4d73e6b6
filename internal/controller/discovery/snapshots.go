package discovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// firstTry is the timeout, for each MiB, of a snapshot that is taken with its history entry. It is short, so
	// that a slow store does not delay the entry.
	firstTry = 700 * time.Millisecond
	// laterTries is the timeout of a retry, and of a snapshot that a rollback waits for.
	laterTries = 30 * time.Second
)

// keepSnapshots takes the snapshots that are due, drops those past their retention, and sets the condition Snapshotted.
func (r *reconciler) keepSnapshots(ctx context.Context, rs *reconcileState) error {
	status := &rs.app.Status
	keep, err := r.Settings.SnapshotsPerApplication(ctx)
	if err != nil {
		return err
	}
	task := snapshotTask{generation: pendingSnapshot(status), maxPerApp: keep}
	tries := task.generation != 0 && !rs.backsOff(task)
	var failure error
	if tries {
		failure = r.takeSnapshots(ctx, rs, keep)
	}
	markWaysBack(rs)
	prune(status, keep)
	switch due := status.History.PendingSnapshot; {
	case failure != nil:
		rs.retry = rs.retry.after(snapshotTask{generation: due, maxPerApp: keep}, failure, r.Clock.Now())
		if !errors.Is(failure, errOutdated) {
			reportSnapshots(rs, failure)
		}
	case due != 0:
	case tries || rs.syncRequested() || mayHaveCleared(rs):
		reportSnapshots(rs, r.checkSnapshots(ctx, rs))
	}
	rs.scheduleRetry()
	return nil
}

// mayHaveCleared reports whether a failure may be over although no snapshot was taken: a key may be back, or the
// installation that failed may be gone. Corruption stays until the next snapshot or sync.
func mayHaveCleared(rs *reconcileState) bool {
	const condition = v1alpha1.ConditionSnapshotted
	reason := conditions.GetReason(rs.app, condition)
	return reason == "KeyMissing" || conditions.IsFalse(rs.app, condition) && reason != "Corrupt" && len(rs.objects) > 0
}

func pendingSnapshot(status *v1alpha1.ApplicationStatus) (generation int64) {
	for _, in := range status.Installations {
		generation = max(generation, in.PendingSnapshot)
	}
	return generation
}

func retained(status *v1alpha1.ApplicationStatus, keep int) []v1alpha1.SnapshotRef {
	return installation.Retained(status, keep, state.PinnedSnapshots(status, status.Snapshots))
}

func prune(status *v1alpha1.ApplicationStatus, keep int) {
	status.Snapshots = retained(status, keep)
	installation.ForgetDropped(status)
	status.Metrics.Derived.SnapshotCount, status.History.PendingSnapshot = int32(len(status.Snapshots)), pendingSnapshot(status)
}

// takeSnapshots goes on after a failure that is an installation's own. It returns the failure that most needs a retry.
func (r *reconciler) takeSnapshots(ctx context.Context, rs *reconcileState, keep int) (failure error) {
	rs.snapshotErrors = map[v1alpha1.Installation]error{}
	var outage error
	for _, in := range rs.installations() {
		if in.PendingSnapshot == 0 {
			continue
		}
		err := outage
		if err == nil || rs.awaitsRollback(in.Installation) {
			err = r.takeSnapshot(ctx, rs, in, keep)
		}
		if err == nil {
			continue
		}
		tooLarge := errors.Is(err, snapshot.ErrTooLarge)
		if !tooLarge && !errors.Is(err, errOutdated) && !errors.Is(err, snapshotter.ErrBudget) {
			outage = err
		}
		if len(rs.app.Status.Installations) > 1 {
			err = fmt.Errorf("%s: %w", in.Installation, err)
		}
		if rs.snapshotErrors[in.Installation] = err; failure == nil || !tooLarge {
			failure = err
		}
	}
	return failure
}

func (r *reconciler) takeSnapshot(ctx context.Context, rs *reconcileState, in *v1alpha1.InstallationStatus, keep int) error {
	taken, err := r.encode(ctx, rs, in.Installation, in.PendingSnapshot, nil)
	if err != nil {
		return err
	}
	after := rs.app.Status
	after.Snapshots = append(slices.Clip(after.Snapshots), taken.Ref)
	d := snapshotter.Deposit{
		Application: rs.app.Name, Taken: []snapshotter.Encoded{taken}, Listed: retained(&after, keep),
		Timeout: laterTries, ForRollback: rs.awaitsRollback(in.Installation),
	}
	if len(rs.entries) > 0 && !d.ForRollback {
		d.Timeout = min(firstTry*time.Duration(1+taken.Ref.Size>>20), laterTries)
	}
	if err := r.snapshots.Store(ctx, d); err != nil {
		return err
	}
	rs.app.Status.Snapshots, in.PendingSnapshot = d.Listed, 0
	return nil
}

// snapshotWith adds a snapshot of an installation's present generation, with more objects in it.
func (r *reconciler) snapshotWith(ctx context.Context, rs *reconcileState, in *v1alpha1.InstallationStatus, more []manifest) error {
	status := &rs.app.Status
	taken, err := r.encode(ctx, rs, in.Installation, in.Generation, more)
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

// checkSnapshots checks that the snapshots' keys exist. For a sync, it reads and decrypts the snapshots that were asked for.
func (r *reconciler) checkSnapshots(ctx context.Context, rs *reconcileState) error {
	refs := rs.app.Status.Snapshots
	if rs.syncRequested() {
		ctx, cancel := context.WithTimeout(ctx, laterTries)
		defer cancel()
		for _, ref := range refs {
			if !rs.app.Status.LastForceSync.Selects(ref.Installation()) {
				continue
			}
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
	if reason != conditions.GetReason(rs.app, v1alpha1.ConditionSnapshotted) || rs.syncRequested() || len(rs.entries) > 0 {
		conditions.MarkFalse(rs.app, v1alpha1.ConditionSnapshotted, reason, "%s", change.Clip(err.Error()))
	}
}
