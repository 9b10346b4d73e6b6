package discovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/history/snapshot"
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
// It returns the snapshots that it dropped for the budget.
func (r *reconciler) keepSnapshots(ctx context.Context, rs *reconcileState) ([]snapshotter.Eviction, error) {
	status := &rs.app.Status
	keep, err := r.Settings.SnapshotsPerApplication(ctx)
	if err != nil {
		return nil, err
	}
	task := snapshotTask{generation: pendingSnapshot(status), maxPerApp: keep}
	tries := task.generation != 0 && !rs.backsOff(task)
	var failure error
	if tries {
		failure = r.takeSnapshots(ctx, rs, keep)
	}
	markWaysBack(rs)
	evictions := r.snapshots.Evictions(rs.app)
	evict(status, evictions)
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
	reportEvictions(rs.app, evictions)
	rs.scheduleRetry()
	return evictions, nil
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
	after.Snapshots = retained(&after, keep)
	d := snapshotter.Deposit{Encoded: taken, Application: rs.app.Name, After: &after, Timeout: laterTries, ForRollback: rs.awaitsRollback(in.Installation)}
	if len(rs.entries) > 0 && !d.ForRollback {
		d.Timeout = min(firstTry*time.Duration(1+taken.Size()>>20), laterTries)
	}
	if err := r.snapshots.Store(ctx, d); err != nil {
		return err
	}
	rs.app.Status.Snapshots, in.PendingSnapshot = after.Snapshots, 0
	return nil
}

// snapshotWith adds a snapshot of an installation's present generation, with more objects in it.
func (r *reconciler) snapshotWith(ctx context.Context, rs *reconcileState, in *v1alpha1.InstallationStatus, more []manifest) error {
	status := &rs.app.Status
	taken, err := r.encode(ctx, rs, in.Installation, in.Generation, more)
	if err != nil {
		return err
	}
	after := *status
	after.Snapshots = append(slices.Clip(after.Snapshots), taken.Ref)
	if err := r.snapshots.Store(ctx, snapshotter.Deposit{Encoded: taken, Application: rs.app.Name, After: &after, Timeout: laterTries, ForRollback: true}); err != nil {
		return err
	}
	status.Snapshots, status.Metrics.Derived.SnapshotCount = after.Snapshots, int32(len(after.Snapshots))
	return nil
}
