package insight

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/insight/trouble"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// lookback is how long after a change a failure is still put down to it.
const lookback = 30 * time.Minute

// A suspect is the change of an entry that fits a failure best. The zero suspect is none.
type suspect struct {
	application string
	entry       v1alpha1.ChangeLogEntry
	change      v1alpha1.FieldChange
	fit         fit
}

// An inquiry is the search for the cause of one failure.
type inquiry struct {
	*site
	failure
	// cleared is when the workload last came up well. Nothing before that is the cause.
	cleared time.Time
}

func (s *site) causeOf(f failure) *v1alpha1.Cause {
	q := &inquiry{site: s, failure: f}
	best := q.inOwnHistory()
	if shared := q.inOtherHistories(); shared.fit > best.fit || shared.fit == best.fit && shared.entry.DetectedAt.Sub(best.entry.DetectedAt.Time) > lateEntry {
		best = shared
	}
	if best.fit == none {
		return nil
	}
	return q.behindOperator(best).cause()
}

func (s suspect) cause() *v1alpha1.Cause {
	cause := &v1alpha1.Cause{
		Application: s.application, Installation: s.entry.Installation(), Generation: s.entry.Generation, At: s.entry.DetectedAt,
		ChangedBy: cmp.Or(s.change.ChangedBy, s.entry.ChangedBy, change.Unknown), Object: s.change.Object, Description: s.change.Description,
	}
	if s.change.ChangedBy == "" {
		cause.Revision = s.entry.Revision
	}
	if description, lowered := loweredMemory(s.change); lowered {
		cause.Description = description
	}
	return cause
}

// inOwnHistory goes back to the workload's last good rollout. Of changes that fit equally, the latest wins.
func (q *inquiry) inOwnHistory() (best suspect) {
	for _, entry := range slices.Backward(q.app.Status.History.ChangeLog) {
		if !change.Concerns(&q.app.Status, entry, q.name) {
			continue
		}
		found, rolls := q.suspectIn(q.app.Name, entry, nil), q.rollsPods(entry)
		wentWell := rolls && q.wentWell(entry)
		// Going back to before a rollback would bring back what it mended.
		if excused := wentWell && best.fit != none || entry.RollbackID != "" && found.fit < exact; !excused && found.fit > best.fit && q.inTime(found, rolls) {
			best = found
		}
		if wentWell || rolls && entry.RollbackID != "" {
			q.cleared = entry.DetectedAt.Time
			break
		}
	}
	return best
}

// inOtherHistories looks for changes to what the workload uses, but which belongs to another installation.
func (q *inquiry) inOtherHistories() (best suspect) {
	foreign := map[string]bool{}
	for _, used := range q.workload.Workload.Uses {
		if !slices.Contains(q.status.Objects, used.Kind+"/"+used.Name) {
			foreign[v1alpha1.ResourceRef{Namespace: q.name.Namespace, Kind: used.Kind, Name: used.Name}.String()] = true
		}
	}
	if len(foreign) == 0 {
		return best
	}
	others := slices.DeleteFunc(q.cluster.Neighbours(q.name.Namespace), func(other *v1alpha1.Application) bool { return other.Name == q.app.Name })
	for _, other := range append(others, q.app) {
		for _, entry := range other.Status.History.ChangeLog {
			found := q.suspectIn(other.Name, entry, foreign)
			later := found.fit == best.fit && entry.DetectedAt.After(best.entry.DetectedAt.Time)
			if found.fit != none && (found.fit > best.fit || later) && entry.DetectedAt.After(q.cleared) && q.inTime(found, false) {
				best = found
			}
		}
	}
	return best
}

// suspectIn considers only the given objects, unless that is nil.
func (q *inquiry) suspectIn(application string, entry v1alpha1.ChangeLogEntry, objects map[string]bool) suspect {
	found := suspect{application: application, entry: entry}
	if entry.ChangeClass == v1alpha1.ClassInitial && entry.ChangedBy != change.Unknown && objects == nil && q.unfinished(entry) {
		found.fit, found.change.Description = plausible, "it was first deployed"+change.AlsoWrittenBy(entry.AlsoChangedBy)
	}
	for _, c := range entry.Changes {
		// Of several plausible changes, a new image is the one to look at first.
		if fit := q.fitOf(c); (objects == nil || objects[c.Object]) && (fit > found.fit || fit != none && fit == found.fit && change.ChangesImage(c)) {
			found.fit, found.change = fit, c
		}
	}
	return found
}

func (q *inquiry) rollsPods(entry v1alpha1.ChangeLogEntry) bool {
	return entry.ChangeClass == v1alpha1.ClassInitial || slices.ContainsFunc(entry.Changes, func(c v1alpha1.FieldChange) bool {
		// A program can crash just after it has looked ready, so a recent restart proves nothing of its configuration.
		return c.Object == q.workload.Ref().String() && (c.Field == change.WholeObject || inTemplate.MatchString(c.Field)) && (!restarts(c) || !q.recent(entry))
	})
}

func (q *inquiry) recent(entry v1alpha1.ChangeLogEntry) bool {
	return q.now.Sub(entry.DetectedAt.Time) <= lookback
}

// unfinished reports whether the rollout that an entry began may still be under way.
func (q *inquiry) unfinished(entry v1alpha1.ChangeLogEntry) bool {
	since := q.status.Health.ProgressingSince
	return since != nil && !entry.DetectedAt.Before(since)
}

// wentWell does not rely on the snapshots alone, because an incident takes their mark away.
func (q *inquiry) wentWell(entry v1alpha1.ChangeLogEntry) bool {
	return !q.recent(entry) && !q.unfinished(entry) || slices.ContainsFunc(q.app.Status.Snapshots, func(ref v1alpha1.SnapshotRef) bool {
		return ref.Generation == entry.Generation && ref.Healthy
	})
}

// inTime reports whether a change can have taken effect only lately. Pods read their configuration when they start.
func (q *inquiry) inTime(s suspect, rolls bool) bool {
	dormant := s.change.Object != "" && s.change.Object != q.workload.Ref().String()
	starting := q.Symptom == trouble.MissingConfig || q.now.Sub(q.Created) <= lookback
	return q.recent(s.entry) || rolls && q.unfinished(s.entry) || dormant && starting
}

// behindOperator moves the blame from what an operator wrote to the change of its custom resource.
func (q *inquiry) behindOperator(s suspect) suspect {
	if q.workload.Owner == nil || s.application != q.app.Name {
		return s
	}
	isOwner := func(c v1alpha1.FieldChange) bool {
		local, _ := localOf(c, q.name.Namespace)
		o := q.lookup(local)
		return o != nil && o.Kind.Custom && o.Owner == nil && !strings.HasPrefix(c.Field, "metadata.")
	}
	behind, best := s, none
	for _, entry := range slices.Backward(q.app.Status.History.ChangeLog) {
		if entry.Installation() != q.name || entry.Generation > s.entry.Generation || s.entry.DetectedAt.Sub(entry.DetectedAt.Time) > lookback {
			continue
		}
		if best != none && !entry.DetectedAt.After(q.cleared) {
			break
		}
		for _, c := range entry.Changes {
			if !isOwner(c) {
				continue
			}
			if fit := fitBehind(c, s.change); fit > best {
				behind.entry, behind.change, best = entry, c, fit
			}
		}
	}
	return behind
}
