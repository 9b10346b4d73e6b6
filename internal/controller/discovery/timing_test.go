package discovery

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clocktesting "k8s.io/utils/clock/testing"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var noon = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(d time.Duration) time.Time { return noon.Add(-d) }

func stateAtNoon(status v1alpha1.ApplicationStatus) *reconcileState {
	return &reconcileState{app: &v1alpha1.Application{Status: status}, now: noon}
}

func pendingSince(d time.Duration) v1alpha1.ApplicationStatus {
	return v1alpha1.ApplicationStatus{Rollbacks: []v1alpha1.RollbackRecord{{Status: v1alpha1.RollbackPending, TriggeredAt: metav1.NewTime(ago(d))}}}
}

func TestWhenWritesBecomeAGeneration(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		status      v1alpha1.ApplicationStatus
		first, last time.Duration // Before noon.
		want        time.Time
	}{
		"after a pause": {first: 5 * time.Second, last: 100 * ms, want: noon.Add(650 * ms)},
		"30 seconds into writes that never pause":   {first: 29900 * ms, want: noon.Add(100 * ms)},
		"sooner if a rollback waits":                {status: pendingSince(time.Second), first: 100 * ms, last: 100 * ms, want: noon.Add(250 * ms)},
		"at once if a rollback has waited too long": {status: pendingSince(2 * time.Second)},
	} {
		rs := stateAtNoon(c.status)
		rs.burst = informers.Burst{First: ago(c.first), Last: ago(c.last)}
		assert.Equal(t, c.want, rs.settlesAt(), name)
	}
}

func TestHowLongAChangeWaitsForItsAuthor(t *testing.T) {
	for name, c := range map[string]struct {
		status      v1alpha1.ApplicationStatus
		first, last time.Duration
		want        time.Duration
	}{
		"a recent write waits":      {first: time.Second, last: time.Second, want: 250 * time.Millisecond},
		"an older one does not":     {first: 2 * time.Second, last: 1250 * time.Millisecond},
		"nor does an endless burst": {first: 30 * time.Second},
		"nor one before a rollback": {status: pendingSince(0), first: time.Second, last: time.Second},
	} {
		rs := stateAtNoon(c.status)
		rs.burst = informers.Burst{First: ago(c.first), Last: ago(c.last)}
		assert.Equal(t, c.want != 0, await(rs, ledgerPatience), name)
		assert.Equal(t, c.want, rs.result(noon).RequeueAfter, name)
	}
}

func TestAnApplicationWithoutWorkloadsIsKeptForItsRetention(t *testing.T) {
	clock := clocktesting.NewFakePassiveClock(noon)
	r := &reconciler{Options: Options{Retention: time.Hour, Clock: clock}}
	rs := stateAtNoon(v1alpha1.ApplicationStatus{})
	rs.app.Status.History.Generation = 3
	r.reportPresence(rs)
	assert.Equal(t, time.Hour, rs.result(noon).RequeueAfter)

	rs.now = noon.Add(time.Hour - time.Second)
	assert.False(t, r.expired(rs))
	rs.now = noon.Add(time.Hour)
	assert.True(t, r.expired(rs))
	rs.app.Status.Hold = &v1alpha1.Hold{}
	assert.False(t, r.expired(rs), "nobody could lift the hold of a deleted application")
	rs.app.Status.Hold, rs.app.Status.Rollbacks = nil, pendingSince(0).Rollbacks
	assert.False(t, r.expired(rs), "a rollback is about to bring it back")
}

func TestAFailingSnapshotBacksOff(t *testing.T) {
	task := snapshotTask{generation: 4, maxPerApp: 5}
	for cause, want := range map[error][]int{
		snapshotter.ErrBudget:            {3, 6, 12, 24, 48, 96, 192, 300, 300},
		errors.New("connection refused"): {3, 6, 12, 24, 48, 60, 60},
	} {
		rs := stateAtNoon(v1alpha1.ApplicationStatus{})
		rs.app.Status.History.PendingSnapshot = task.generation
		var delays []int
		for range want {
			require.False(t, rs.backsOff(task))
			rs.retry, rs.next = rs.retry.after(task, cause, rs.now), time.Time{}
			reportSnapshots(rs, cause)
			rs.scheduleRetry()
			delays = append(delays, int(rs.result(rs.now).RequeueAfter.Seconds()))

			rs.now = rs.next.Add(-time.Millisecond)
			require.True(t, rs.backsOff(task), "an event of another kind must not cause a try")
			rs.now = rs.next
		}
		assert.Equal(t, want, delays, cause)
	}
}

func TestWhatEndsASnapshotsBackOff(t *testing.T) {
	failed := snapshotTask{generation: 4, maxPerApp: 5}
	waiting := snapshotRetry{task: failed, delay: time.Minute, at: noon.Add(time.Minute)}
	for name, c := range map[string]struct {
		task   snapshotTask
		status v1alpha1.ApplicationStatus
		next   time.Duration
	}{
		"a new generation":  {task: snapshotTask{generation: 5, maxPerApp: 5}, next: 3 * time.Second},
		"another maxPerApp": {task: snapshotTask{generation: 4, maxPerApp: 1}, next: 3 * time.Second},
		"a rollback":        {task: failed, status: pendingSince(0), next: 2 * time.Minute},
		"a sync":            {task: failed, status: v1alpha1.ApplicationStatus{LastForceSync: &v1alpha1.ForceSync{Phase: v1alpha1.SyncQueued}}, next: 2 * time.Minute},
	} {
		rs := stateAtNoon(c.status)
		rs.retry = waiting
		assert.False(t, rs.backsOff(c.task), name)
		assert.Equal(t, c.next, waiting.after(c.task, snapshotter.ErrBudget, noon).delay, name)
	}
}

func TestASnapshotThatIsTooLargeIsNotRetriedOnATimer(t *testing.T) {
	rs := stateAtNoon(v1alpha1.ApplicationStatus{})
	rs.app.Status.History.PendingSnapshot = 1
	rs.retry = rs.retry.after(snapshotTask{generation: 1}, snapshot.ErrTooLarge, noon)
	reportSnapshots(rs, snapshot.ErrTooLarge)
	rs.scheduleRetry()
	assert.Zero(t, rs.result(noon))
}
