package discovery

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
)

const (
	// requestTime is how long a request can go on after the observer has seen it.
	requestTime = 30 * time.Second
	// creationTime is how long the informers of a busy cluster may take to see a new object.
	creationTime = 5 * time.Second
	// raceTime is the least time that must separate two like requests, for the first to count as having failed.
	raceTime = 40 * time.Millisecond
)

// A testimony is what the author log says of one object. Any of its requests may have failed.
type testimony struct {
	// records are the latest first.
	records []authorlog.Record
	// since is when the requests begin that the history does not have yet.
	since time.Time
	// burst is when the informers saw the writes. It is zero if they saw only the outcome.
	burst informers.Burst
	// recorded is the signature that the history has.
	recorded string
}

// lateness returns how long after the burst the observer was still evaluating one of its writes.
func (t testimony) lateness() (late time.Duration) {
	for _, r := range t.records {
		if r.Late > 0 && t.witnessed(r) && r.Time.Before(t.burst.Last.Add(admissionTime)) {
			late = max(late, r.Time.Add(r.Late).Sub(t.burst.Last))
		}
	}
	return late
}

// writerOf returns who gave an object its content.
func (t testimony) writerOf(o *inventory.Object) change.Author {
	stamped := func(r authorlog.Record) bool { return change.Clip(r.User) == o.Trace.StampedBy }
	if author, found := t.authorOf(func(r authorlog.Record) bool { return t.wrote(r, o) && (o.Trace.StampedBy == "" || stamped(r)) }); found {
		return author
	}
	// kube-apiserver drops a field whose feature gate is off, and no signature foresees that. A workload's stamp still tells.
	author, _ := t.authorOf(func(r authorlog.Record) bool {
		return r.Signature != "" && stamped(r) && t.witnessed(r) && t.traced(r, o)
	})
	return author
}

// wrote reports whether a request would have left the object as it is.
func (t testimony) wrote(r authorlog.Record, o *inventory.Object) bool {
	sameContent := cmp.Or(r.Digest, r.Signature) == o.Digest || r.Signature == o.Signature && r.Previous != r.Signature
	return sameContent && t.traced(r, o)
}

// traced rules out a request that failed before someone else sent the same content unobserved.
func (t testimony) traced(r authorlog.Record, o *inventory.Object) bool {
	if r.Time.Before(t.since) {
		return false
	}
	if r.Trace == 0 || o.Trace.At == 0 {
		return t.witnessed(r)
	}
	return r.Trace == o.Trace.At
}

// scalerOf returns who gave a workload its replicas.
func (t testimony) scalerOf(o *inventory.Object) change.Author {
	author, _ := t.authorOf(func(r authorlog.Record) bool {
		return r.Replicas != nil && *r.Replicas == *o.Workload.Replicas && (t.witnessed(r) && !r.Time.Before(t.since) || t.wrote(r, o))
	})
	return author
}

// deleterOf returns who deleted an object. Its last known state may be nil.
func (t testimony) deleterOf(last *inventory.Object) change.Author {
	author, _ := t.authorOf(func(r authorlog.Record) bool {
		if last != nil && last.DeletionTimestamp != nil { // A finalizer has kept it for a while.
			return r.Deleted && r.Time.Sub(last.DeletionTimestamp.Time).Abs() < requestTime
		}
		return r.Deleted && t.witnessed(r)
	})
	return author
}

// witnessed reports whether the informers saw a write that the request can have made. For a request that leaves
// no trace, such as a deletion, nothing else shows that it succeeded.
func (t testimony) witnessed(r authorlog.Record) bool {
	return !t.burst.First.IsZero() && r.Time.After(t.burst.First.Add(-requestTime))
}

// authorOf finds the latest record that explains the change. The author is unknown if a rival may have won instead.
// A write that a plan refuses counts only if no other explains the change, and the object changed at that moment.
// That happens when someone has tampered with the policy.
func (t testimony) authorOf(explains func(authorlog.Record) bool) (author change.Author, found bool) {
	i := slices.IndexFunc(t.records, func(r authorlog.Record) bool { return !r.Refused && explains(r) })
	if i < 0 {
		i = slices.IndexFunc(t.records, func(r authorlog.Record) bool {
			return explains(r) && r.Time.After(t.burst.First.Add(-admissionTime)) && r.Time.Before(t.burst.Last)
		})
	}
	if i < 0 {
		return change.Author{}, false
	}
	latest, earlier := t.records[i], t.records[i+1:]
	if slices.ContainsFunc(earlier, func(r authorlog.Record) bool { return explains(r) && t.rivals(latest, r) }) {
		return change.Author{}, true
	}
	return t.withPredecessors(latest, earlier), true
}

// rivals reports whether either of two users' like requests can be the one that succeeded. The later one began from
// the same state, so the earlier had failed by then, unless it was still under way.
func (t testimony) rivals(later, earlier authorlog.Record) bool {
	if earlier.Refused || earlier.User == later.User || earlier.Previous != later.Previous {
		return false
	}
	took := t.burst.Last.Sub(later.Time)
	return took < 0 || later.Time.Sub(earlier.Time) < max(raceTime, 2*took) || strings.HasSuffix(later.Object, authorlog.Generated)
}

// withPredecessors adds the writes that led to a record, back to the recorded signature. Otherwise a later, harmless
// write by someone else would hide an author, or a plan that was contradicted.
func (t testimony) withPredecessors(latest authorlog.Record, earlier []authorlog.Record) change.Author {
	author := change.Author{User: latest.User, Plans: latest.Plans, Passes: latest.Passes}
	writes, previous := []change.Write{writeOf(latest)}, latest.Previous
	complete := func() bool { return previous == "" || previous == t.recorded }
	for i, r := range earlier {
		ledTo := func(r authorlog.Record) bool {
			return !r.Refused && r.Signature == previous && r.Previous != previous && !r.Time.Before(t.since)
		}
		if complete() || !ledTo(r) {
			continue
		}
		raced := slices.ContainsFunc(earlier[i+1:], func(other authorlog.Record) bool {
			return ledTo(other) && other.User != r.User && r.Time.Sub(other.Time) < raceTime
		})
		if raced {
			r.User, r.Plans, r.Passes = "", nil, nil
		}
		if r.Previous == "" && t.createdInBurst(r) {
			author.Creator = r.User
		}
		writes, previous = append(writes, writeOf(r)), r.Previous
	}
	if !complete() { // The observer missed a write.
		writes = append(writes, change.Write{})
	}
	if len(writes) > 1 {
		author.Writes = writes
	}
	return author
}

func writeOf(r authorlog.Record) change.Write {
	return change.Write{User: r.User, Fields: r.Fields, Plans: r.Plans, Passes: r.Passes}
}

// createdInBurst is false for an older object, which joined its application by a later write.
func (t testimony) createdInBurst(creation authorlog.Record) bool {
	return !t.burst.First.IsZero() && creation.Time.After(t.burst.First.Add(-creationTime))
}
