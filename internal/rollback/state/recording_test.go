package state

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// rolledBack is a rollback that ended at noon. It took web from v2 to v1, and created settings.
func rolledBack() *status {
	s := withLatest(v1alpha1.RollbackSuccess)
	Latest(s).CompletedAt, Latest(s).Results = at(0), []result{
		{ResourceRef: web, FingerprintBefore: "v2", FingerprintAfter: "v1"}, {ResourceRef: settings, FingerprintAfter: "blue"},
	}
	return s
}

func recorded(s *status) *status {
	s.History.ChangeLog = []v1alpha1.ChangeLogEntry{{RollbackID: "new"}}
	return s
}

func holding(s *status, ref v1alpha1.ResourceRef) *status {
	s.Hold = &v1alpha1.Hold{Objects: []v1alpha1.HeldObject{{ResourceRef: ref}}}
	return s
}

// live returns web and settings with these digests. An empty one does not exist.
func live(webDigest, settingsDigest string) Objects {
	objects := Objects{}
	for ref, digest := range map[v1alpha1.ResourceRef]string{web: webDigest, settings: settingsDigest} {
		if digest != "" {
			objects[ref.String()] = &inventory.Object{Digest: digest}
		}
	}
	return objects
}

func TestARollbackIsUnrecordedUntilTheHistoryHasItOrHasMovedOn(t *testing.T) {
	s := rolledBack()
	s.History.LastModifiedAt = at(5 * time.Second)
	assert.Equal(t, Latest(s), Unrecorded(s))
	s.History.LastModifiedAt = at(6 * time.Second)
	assert.Nil(t, Unrecorded(s))
	s.Installations = []v1alpha1.InstallationStatus{{Installation: Latest(s).Installation(), ChangedAt: at(-time.Minute)}}
	assert.Equal(t, Latest(s), Unrecorded(s), "only another installation has moved on")
	assert.Nil(t, Unrecorded(recorded(rolledBack())))

	followed := rolledBack()
	Append(followed, record{ID: "next", Status: v1alpha1.RollbackPending})
	assert.Equal(t, "new", Unrecorded(followed).ID)

	wroteNothing := withLatest(v1alpha1.RollbackFailed)
	Latest(wroteNothing).CompletedAt = at(0)
	assert.Nil(t, Unrecorded(wroteNothing))
}

func TestTheDebounceIsSkippedJustBeforeAndJustAfterARollback(t *testing.T) {
	assert.True(t, SkipsDebounce(withLatest(v1alpha1.RollbackPending), nil))
	assert.True(t, SkipsDebounce(rolledBack(), live("v1", "blue")))
	assert.False(t, SkipsDebounce(rolledBack(), live("v1", "")), "one write has not reached the informers")
	assert.False(t, SkipsDebounce(recorded(rolledBack()), live("v1", "blue")))
	assert.False(t, SkipsDebounce(&status{}, nil))

	known := rolledBack()
	known.Fingerprints = map[string]string{web.String(): "v1", settings.String(): "blue"}
	assert.False(t, SkipsDebounce(known, live("v1", "blue")), "its entry has left the history")
}

func TestADeletionIsARollbacksWriteUntilTheObjectReturns(t *testing.T) {
	s := rolledBack()
	s.Fingerprints = map[string]string{settings.String(): "blue"}
	Latest(s).Results = []result{{ResourceRef: settings, Outcome: v1alpha1.OutcomeDeleted, FingerprintBefore: "blue"}}
	assert.True(t, Wrote(Latest(s), settings, nil))
	assert.True(t, SkipsDebounce(s, live("v1", "")))
	assert.Equal(t, Standing{}, StandingOf(recorded(s), live("v1", ""), noon))
	assert.Equal(t, Standing{Reverted: &settings}, StandingOf(s, live("v1", "blue"), noon))
}

func TestAPendingRollbackWaitsForAuthorsForTwoSecondsAtMost(t *testing.T) {
	s := withLatest(v1alpha1.RollbackPending)
	Latest(s).TriggeredAt = *at(0)
	assert.Equal(t, noon.Add(1350*time.Millisecond), AwaitsAuthorsUntil(s, noon.Add(time.Second), noon.Add(1999*time.Millisecond)))
	assert.Zero(t, AwaitsAuthorsUntil(s, noon.Add(2*time.Second), noon.Add(2*time.Second)))
	assert.Zero(t, AwaitsAuthorsUntil(rolledBack(), noon, noon))
}

func TestAnAutoscalersReplicasDoNotHideARollbacksWrite(t *testing.T) {
	scaled := &inventory.Object{Digest: "v1", Workload: &inventory.Workload{Replicas: new(int32(7))}}
	for fingerprint, want := range map[string]bool{"v1": true, "v1/7": true, "v1/2": false, "v2": false} {
		r := &record{Results: []result{{ResourceRef: web, FingerprintAfter: fingerprint}}}
		assert.Equal(t, want, Wrote(r, web, scaled), fingerprint)
		assert.False(t, Wrote(r, settings, scaled))
		assert.False(t, Wrote(r, web, nil))
	}
}

func TestWhatBecomesOfARollback(t *testing.T) {
	heldEarlier := holding(recorded(rolledBack()), web)
	heldEarlier.Rollbacks[0].Results, heldEarlier.Rollbacks[1].Results = Latest(heldEarlier).Results[:1], Latest(heldEarlier).Results[1:]
	for name, c := range map[string]struct {
		status  *status
		objects Objects
		after   time.Duration
		want    Standing
	}{
		"none succeeded":                 {withLatest(v1alpha1.RollbackFailed), nil, 0, Standing{}},
		"it stands":                      {recorded(rolledBack()), live("v1", "blue"), 0, Standing{}},
		"the informers may lag":          {rolledBack(), live("v2", ""), 4 * time.Second, Standing{UnknownUntil: noon.Add(5 * time.Second)}},
		"undone before it was recorded":  {rolledBack(), live("v2", "blue"), 5 * time.Second, Standing{Reverted: &web}},
		"what it created is deleted":     {recorded(rolledBack()), live("v1", ""), 0, Standing{Reverted: &settings}},
		"the next release":               {recorded(rolledBack()), live("v3", "blue"), 0, Standing{Superseded: true}},
		"a release and a reversion":      {recorded(rolledBack()), live("v3", ""), 0, Standing{Reverted: &settings}},
		"a held object changes":          {holding(recorded(rolledBack()), web), live("v3", "blue"), 0, Standing{Reverted: &web}},
		"another changes under the hold": {holding(recorded(rolledBack()), web), live("v1", "red"), 0, Standing{}},
		"held for an earlier rollback":   {heldEarlier, live("v3", "blue"), 0, Standing{Reverted: &web}},
	} {
		assert.Equal(t, c.want, StandingOf(c.status, c.objects, noon.Add(c.after)), name)
	}
}
