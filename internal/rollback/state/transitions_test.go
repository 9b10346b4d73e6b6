package state

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

type (
	status = v1alpha1.ApplicationStatus
	record = v1alpha1.RollbackRecord
	result = v1alpha1.RollbackResult
)

var (
	noon     = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	web      = v1alpha1.ResourceRef{Namespace: "shop", Kind: "Deployment", Name: "web"}
	settings = v1alpha1.ResourceRef{Namespace: "shop", Kind: "ConfigMap", Name: "settings"}
)

func at(offset time.Duration) *metav1.Time { return new(metav1.NewTime(noon.Add(offset))) }

func withLatest(state v1alpha1.RollbackStatus) *status {
	return &status{Rollbacks: []record{{ID: "old", Status: v1alpha1.RollbackFailed}, {
		ID: "new", Status: state, TriggeredBy: "dan", Namespace: "shop", TargetGeneration: 3, TargetSnapshotID: "snap-3",
		Results: []result{{ResourceRef: web, Outcome: v1alpha1.OutcomePending}},
	}}}
}

func TestOneRollbackOrResumeRunsAtATime(t *testing.T) {
	assert.NoError(t, CheckIdle(&status{}))
	assert.NoError(t, CheckIdle(withLatest(v1alpha1.RollbackAborted)))
	for _, state := range []v1alpha1.RollbackStatus{v1alpha1.RollbackPending, v1alpha1.RollbackInProgress} {
		busy := withLatest(state)
		assert.True(t, MayHold(busy))
		busy.Hold = &v1alpha1.Hold{}
		assert.ErrorContains(t, Resume(busy, v1alpha1.Installation{}, "erin", ""), `the rollback new, which "dan" asked for, has not finished`)
		assert.False(t, Resuming(busy))
	}

	done := withLatest(v1alpha1.RollbackSuccess)
	assert.False(t, MayHold(done))
	assert.EqualError(t, Resume(done, v1alpha1.Installation{}, "erin", ""), "nothing is held")
	done.Hold = &v1alpha1.Hold{}
	require.NoError(t, Resume(done, v1alpha1.Installation{}, "erin", "Git is fixed"))
	assert.Equal(t, &v1alpha1.Hold{ResumedBy: "erin", ResumeReason: "Git is fixed"}, done.Hold)
	assert.ErrorContains(t, CheckIdle(done), `being lifted for "erin"`)
}

func TestAbortEndsOnlyARollbackThatHasNotStarted(t *testing.T) {
	assert.Error(t, Abort(&status{}, "erin", noon))
	assert.Error(t, Abort(withLatest(v1alpha1.RollbackSuccess), "erin", noon))

	pending := withLatest(v1alpha1.RollbackPending)
	require.NoError(t, Abort(pending, "erin", noon))
	assert.True(t, LatestIs(pending, v1alpha1.RollbackAborted))
	assert.Equal(t, at(0), Latest(pending).CompletedAt)
	assert.Equal(t, v1alpha1.OutcomeSkipped, Latest(pending).Results[0].Outcome)

	started := withLatest(v1alpha1.RollbackInProgress)
	assert.False(t, AbortRequested(started, "new"))
	require.NoError(t, Abort(started, "erin", noon))
	assert.True(t, LatestIs(started, v1alpha1.RollbackInProgress))
	assert.True(t, AbortRequested(started, "new"))
	assert.False(t, AbortRequested(started, "old"))
}

func TestStartNotesTheLatestSnapshotOfItsNamespace(t *testing.T) {
	for anythingExists, want := range map[bool]string{true: "snap-4", false: ""} {
		s := withLatest(v1alpha1.RollbackPending)
		s.Snapshots = []v1alpha1.SnapshotRef{{ID: "snap-3", Namespace: "shop"}, {ID: "snap-4", Namespace: "shop"}, {ID: "snap-5", Namespace: "staging"}}
		s.Snapshots = append(s.Snapshots, v1alpha1.SnapshotRef{ID: "snap-6", Namespace: "shop", Release: "blue"})
		Start(s, anythingExists, noon)
		assert.True(t, LatestIs(s, v1alpha1.RollbackInProgress))
		assert.Equal(t, []any{want, at(0)}, []any{Latest(s).SnapshotBefore, Latest(s).StartedAt})
	}
}

func TestALongCauseIsCutBetweenCharacters(t *testing.T) {
	s := withLatest(v1alpha1.RollbackPending)
	FailToStart(s, errors.New(strings.Repeat("€", 1000)), noon)
	assert.True(t, LatestIs(s, v1alpha1.RollbackFailed))
	assert.True(t, utf8.ValidString(Latest(s).Error))
	assert.InDelta(t, 999, len(Latest(s).Error), 1)
}

func TestOnlyASuccessRestoresAGeneration(t *testing.T) {
	for want, attempt := range map[int64]Attempt{3: {}, 0: {Err: ErrAborted}} {
		r := Latest(withLatest(v1alpha1.RollbackInProgress))
		require.True(t, Conclude(r, attempt, noon))
		assert.Equal(t, want, r.RestoredGeneration)
	}
}

func TestCommitKeepsWhoAbortedAndTouchesNoOtherRollback(t *testing.T) {
	s, hold := withLatest(v1alpha1.RollbackInProgress), &v1alpha1.Hold{By: "dan"}
	Commit(s, &record{ID: "old", Status: v1alpha1.RollbackSuccess}, hold)
	assert.Equal(t, withLatest(v1alpha1.RollbackInProgress), s)

	require.NoError(t, Abort(s, "erin", noon))
	Commit(s, &record{ID: "new", Status: v1alpha1.RollbackAborted}, hold)
	assert.Equal(t, &record{ID: "new", Status: v1alpha1.RollbackAborted, AbortedBy: "erin"}, Latest(s))
	assert.Equal(t, hold, s.Hold)
}

func TestAStatusKeepsTenRollbacksAndOnlyTheLatestInFull(t *testing.T) {
	var s status
	for i := range 12 {
		results := slices.Repeat([]result{{Outcome: v1alpha1.OutcomeUnchanged}, {Outcome: v1alpha1.OutcomeUpdated}}, 30)
		Append(&s, record{ID: strconv.Itoa(i), Results: results})
	}
	require.Len(t, s.Rollbacks, 10)
	assert.Equal(t, "2", s.Rollbacks[0].ID)
	assert.Equal(t, slices.Repeat([]result{{Outcome: v1alpha1.OutcomeUpdated}}, 20), s.Rollbacks[8].Results)
	assert.Len(t, s.Rollbacks[9].Results, 60)
}

func TestARollbackPinsItsTargetUntilItEndsAndItsUndoUntilTheNextChange(t *testing.T) {
	s, upTo5 := withLatest(v1alpha1.RollbackInProgress), []v1alpha1.SnapshotRef{{Generation: 5, Namespace: "shop"}}
	Latest(s).SnapshotBefore = "snap-4"
	assert.Equal(t, []string{"snap-3", "snap-4"}, PinnedSnapshots(s, upTo5))

	Latest(s).Status = v1alpha1.RollbackSuccess
	s.History.ChangeLog = []v1alpha1.ChangeLogEntry{{Generation: 5, RollbackID: "new"}}
	assert.Equal(t, []string{"snap-4"}, PinnedSnapshots(s, upTo5))
	assert.Empty(t, PinnedSnapshots(s, append(upTo5, v1alpha1.SnapshotRef{Generation: 6, Namespace: "shop"})))
	assert.Empty(t, PinnedSnapshots(&status{}, upTo5))
	pruning := s.DeepCopy()
	Latest(pruning).Prune = true
	assert.Equal(t, []string{"snap-4"}, PinnedSnapshots(pruning, append(upTo5, v1alpha1.SnapshotRef{Generation: 6, Namespace: "shop"})))

	for i := range 12 {
		Append(s, record{ID: strconv.Itoa(i), Namespace: "shop", Release: "blue", Status: v1alpha1.RollbackSuccess})
	}
	changed := append(upTo5, v1alpha1.SnapshotRef{Generation: 6, Namespace: "shop", Release: "blue"})
	assert.Equal(t, []string{"snap-4"}, PinnedSnapshots(s, changed), "another installation's changes and rollbacks do not count")
}

func TestAHoldKeepsWhatMayHaveBeenWritten(t *testing.T) {
	var s status
	earlier, added := v1alpha1.HeldObject{ResourceRef: settings, RollbackID: "old"}, v1alpha1.HeldObject{ResourceRef: web, RollbackID: "new"}
	ExtendHold(&s, &record{TriggeredBy: "erin"}, []v1alpha1.HeldObject{earlier}, noon)
	ExtendHold(&s, &record{TriggeredBy: "dan", Reason: "again"}, []v1alpha1.HeldObject{added}, noon.Add(time.Hour))
	require.Equal(t, &v1alpha1.Hold{By: "dan", Reason: "again", Since: *at(0), Objects: []v1alpha1.HeldObject{earlier, added}}, s.Hold)

	for name, c := range map[string]struct {
		result result
		kept   bool
	}{
		"written":          {result{ResourceRef: web, FingerprintAfter: "v1"}, true},
		"the write failed": {result{ResourceRef: web, Outcome: v1alpha1.OutcomeFailed}, true},
		"never reached":    {result{ResourceRef: web, Outcome: v1alpha1.OutcomeSkipped}, false},
	} {
		remaining, released := SplitHold(s.Hold, &record{ID: "new", Results: []result{c.result}})
		assert.True(t, Held(remaining, settings), name)
		assert.Equal(t, c.kept, Held(remaining, web), name)
		assert.Equal(t, c.kept, len(released) == 0, name)
	}
	remaining, released := SplitHold(&v1alpha1.Hold{Objects: []v1alpha1.HeldObject{added}}, &record{ID: "new"})
	assert.Nil(t, remaining)
	assert.Equal(t, []v1alpha1.HeldObject{added}, released)
}
