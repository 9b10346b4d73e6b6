package discovery

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// seen is when the informers saw the write.
var seen = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func earlierBy(milliseconds time.Duration) time.Time {
	return seen.Add(-milliseconds * time.Millisecond)
}

func witnessing(records ...authorlog.Record) testimony {
	return testimony{records: records, recorded: "b", burst: informers.Burst{First: seen, Last: seen}}
}

func TestAuthorsAreThoseWhoseWritesLeadToTheObject(t *testing.T) {
	log := witnessing( // Latest first.
		authorlog.Record{User: "refused", Previous: "c", Signature: "d", Refused: true, Time: earlierBy(5)},
		authorlog.Record{User: "bob", Previous: "c", Signature: "d", Time: earlierBy(10)},
		authorlog.Record{User: "failed", Previous: "b", Signature: "x", Plans: []string{"other"}, Time: earlierBy(100)},
		authorlog.Record{User: "mallory", Previous: "b", Signature: "c", Plans: []string{"holiday"}, Time: earlierBy(200)},
		authorlog.Record{User: "failed first", Previous: "b", Signature: "c", Time: earlierBy(400)},
		authorlog.Record{User: "recorded already", Previous: "a", Signature: "b", Time: earlierBy(900)},
	)
	want := change.Author{User: "bob", Writes: []change.Write{{User: "bob"}, {User: "mallory", Plans: []string{"holiday"}}}}
	assert.Equal(t, want, log.writerOf(&inventory.Object{Digest: "d", Signature: "d"}))
	assert.Zero(t, log.writerOf(&inventory.Object{Digest: "unobserved", Signature: "unobserved"}))
}

func TestOnlyNoticesOfABurstsOwnWritesProlongTheWait(t *testing.T) {
	notice := func(milliseconds, late time.Duration) authorlog.Record {
		return authorlog.Record{Time: earlierBy(milliseconds), Late: late}
	}
	for name, c := range map[string]struct {
		records []authorlog.Record
		want    time.Duration
	}{
		"the latest notice": {[]authorlog.Record{notice(1000, 12*time.Second), notice(1000, 9*time.Second)}, 11 * time.Second},
		"no notice":         {records: []authorlog.Record{{User: "bob", Time: earlierBy(-100)}}},
		"a later write":     {records: []authorlog.Record{notice(-5000, 3*time.Second)}},
		"an old write":      {records: []authorlog.Record{notice(60_000, 90*time.Second)}},
	} {
		log := witnessing(c.records...)
		assert.Equal(t, c.want, log.lateness(), name)
		assert.Zero(t, log.writerOf(&inventory.Object{Digest: "c", Signature: "c"}), name)
	}
}

func TestAFailedWriteIsNeverTheAuthor(t *testing.T) {
	type record = authorlog.Record
	sent := func(user string, milliseconds time.Duration, edit func(*record)) record {
		r := record{User: user, Time: earlierBy(milliseconds), Previous: "b", Signature: "c", Trace: 100}
		if edit != nil {
			edit(&r)
		}
		return r
	}
	generated := func(r *record) { r.Object = "shop/Job/run-" + authorlog.Generated }
	for name, c := range map[string]struct {
		records     []record
		stamp, want string
	}{
		"one that failed before":        {records: []record{sent("alice", 10, nil), sent("bob", 300, nil)}, want: "alice"},
		"one that raced":                {records: []record{sent("bob", 5, nil), sent("alice", 15, nil)}},
		"one that came after":           {records: []record{sent("bob", -200, nil), sent("alice", 10, nil)}},
		"a race that the stamp decides": {records: []record{sent("bob", 5, nil), sent("alice", 15, nil)}, stamp: "alice", want: "alice"},
		"another user's stamp":          {records: []record{sent("bob", 10, nil)}, stamp: "alice"},
		"a stamp without a record":      {stamp: "alice"},
		"the same content, unobserved":  {records: []record{sent("bob", 5000, func(r *record) { r.Trace = 95 })}},
		"a port that is taken": {want: "alice", records: []record{
			sent("bob", -50, func(r *record) { r.Previous, r.Digest = "c", "taken" }), sent("alice", 10, nil),
		}},
		"a port that is free": {want: "bob", records: []record{
			sent("bob", 10, func(r *record) { r.Previous, r.Digest = "c", "stored" }), sent("alice", 500, nil),
		}},
		"a field that was dropped":        {records: []record{sent("alice", 10, func(r *record) { r.Signature = "more" })}, stamp: "alice", want: "alice"},
		"two generated names":             {records: []record{sent("bob", 10, generated), sent("alice", 500, generated)}},
		"a record with no trace":          {records: []record{sent("alice", 10, func(r *record) { r.Trace = 0 })}, want: "alice"},
		"an old one with no trace":        {records: []record{sent("bob", 60_000, func(r *record) { r.Trace = 0 })}},
		"a refusal some time ago":         {records: []record{sent("bob", 900, func(r *record) { r.Refused = true })}},
		"a policy that was tampered with": {records: []record{sent("bob", 10, func(r *record) { r.Refused = true })}, want: "bob"},
	} {
		stored := &inventory.Object{Digest: "stored", Signature: "c", Trace: inventory.Trace{At: 100, StampedBy: c.stamp}}
		assert.Equal(t, c.want, witnessing(c.records...).writerOf(stored).User, name)
	}
}

func TestADeletionOrAScaleNeedsAWitness(t *testing.T) {
	workload := &inventory.Object{Digest: "b", Signature: "b", Workload: &inventory.Workload{Replicas: new(int32(3))}}
	authors := func(log testimony) []string { return []string{log.deleterOf(nil).User, log.scalerOf(workload).User} }
	log := witnessing(authorlog.Record{User: "bob", Deleted: true, Replicas: new(int32(3)), Time: earlierBy(10)})
	assert.Equal(t, []string{"bob", "bob"}, authors(log))

	log.burst = informers.Burst{First: seen.Add(time.Hour), Last: seen.Add(time.Hour)}
	assert.Equal(t, []string{"", ""}, authors(log), "the request had long ended")
	finalized := &inventory.Object{ObjectMeta: metav1.ObjectMeta{DeletionTimestamp: new(metav1.NewTime(seen))}}
	assert.Equal(t, "bob", log.deleterOf(finalized).User)

	log.burst = informers.Burst{}
	assert.Equal(t, []string{"", ""}, authors(log), "the controllers were down")
}

func TestAnotherInstallationsEntryHidesNoAuthor(t *testing.T) {
	at := func(minutes time.Duration) *metav1.Time { return new(metav1.NewTime(seen.Add(minutes * time.Minute))) }
	status := &v1alpha1.ApplicationStatus{History: v1alpha1.ApplicationHistory{LastModifiedAt: at(9)}}
	assert.Equal(t, at(9).Add(-admissionTime), unrecordedSince(status, "prod"))
	status.Installations = []v1alpha1.InstallationStatus{
		{Installation: v1alpha1.Installation{Namespace: "dev"}, ChangedAt: at(9)},
		{Installation: v1alpha1.Installation{Namespace: "prod", Release: "blue"}, ChangedAt: at(2)},
		{Installation: v1alpha1.Installation{Namespace: "prod", Release: "green"}, ChangedAt: at(1)},
	}
	assert.Equal(t, at(1).Add(-admissionTime), unrecordedSince(status, "prod"))
	assert.Zero(t, unrecordedSince(status, "new"))
}

func TestAWriteThatTheObserverMissedIsNotLeftToTheNextWriter(t *testing.T) {
	log := witnessing(authorlog.Record{User: "bob", Previous: "missed", Signature: "d", Fields: []string{"note"}, Time: earlierBy(10)})
	assert.Equal(t, []change.Write{{User: "bob", Fields: []string{"note"}}, {}}, log.writerOf(&inventory.Object{Digest: "d", Signature: "d"}).Writes)
}

func TestWhoeverCreatedAnObjectLongAgoDidNotAddItToTheApplication(t *testing.T) {
	for milliseconds, creator := range map[time.Duration]string{100: "dan", 10_000: ""} {
		log := witnessing(
			authorlog.Record{User: "erin", Previous: "c", Signature: "d", Time: earlierBy(10)},
			authorlog.Record{User: "dan", Signature: "c", Time: earlierBy(milliseconds)},
		)
		assert.Equal(t, creator, log.writerOf(&inventory.Object{Digest: "d", Signature: "d"}).Creator)
	}
}
