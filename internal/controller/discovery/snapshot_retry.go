package discovery

import (
	"errors"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Each try at a snapshot reads the application's ConfigMaps and Secrets again, so a failing one backs off.
const (
	firstRetryDelay = 3 * time.Second
	maxRetryDelay   = time.Minute
	// maxRetryDelayOverBudget is longer, because the budget seldom frees up unless someone changes a setting.
	maxRetryDelayOverBudget = 5 * time.Minute
)

// A snapshotTask is a snapshot that is due. A different task may succeed where the last one failed.
type snapshotTask struct {
	generation int64
	maxPerApp  int
}

// A snapshotRetry says when to try a failed snapshot again. The zero value delays nothing.
type snapshotRetry struct {
	task  snapshotTask
	delay time.Duration
	at    time.Time
}

// after returns the retry that follows a failure of the task.
func (r snapshotRetry) after(task snapshotTask, err error, now time.Time) snapshotRetry {
	limit := maxRetryDelay
	if errors.Is(err, snapshotter.ErrBudget) {
		limit = maxRetryDelayOverBudget
	}
	delay := firstRetryDelay
	if task == r.task {
		delay = min(2*r.delay, limit)
	}
	return snapshotRetry{task: task, delay: delay, at: now.Add(delay)}
}

// backsOff reports whether a snapshot must wait for its retry. It never waits during a sync or a pending rollback.
func (rs *reconcileState) backsOff(task snapshotTask) bool {
	return task == rs.retry.task && rs.now.Before(rs.retry.at) && !rs.syncRequested() && !rs.rollbackIs(v1alpha1.RollbackPending)
}

// scheduleRetry queues the application for its retry. A snapshot that is too large is retried only when the
// application changes.
func (rs *reconcileState) scheduleRetry() {
	tooLarge := conditions.GetReason(rs.app, v1alpha1.ConditionSnapshotted) == snapshot.TooLarge
	if rs.app.Status.History.PendingSnapshot != 0 && !tooLarge && rs.now.Before(rs.retry.at) {
		rs.wakeAt(rs.retry.at)
	}
}
