package render

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const nothingExisted = "nothing in its scope existed"

// A stretch is a part of the window. Held is whether the freeze was confirmed to be in effect during it.
type stretch struct {
	from, until time.Time
	held        bool
	// cause says why the freeze was not in effect, as far as the report shows.
	cause string
}

// elapsed returns the part of the window that has passed, which is empty before it opens.
func elapsed(r *v1beta1.PlanReport) (from, until time.Time) {
	from, until = r.Window.StartAt.Time, r.GeneratedAt.Time
	if r.Window.EndAt != nil {
		until = earlier(until, r.Window.EndAt.Time)
	}
	return from, later(from, until)
}

// coverage divides the elapsed part of the window into stretches.
func coverage(r *v1beta1.PlanReport) (stretches []stretch) {
	cursor, end := elapsed(r)
	periods := slices.SortedFunc(slices.Values(r.Enforced), func(a, b v1alpha1.Period) int { return a.From.Compare(b.From.Time) })
	for _, p := range periods {
		from, until := later(cursor, p.From.Time), end
		if p.Until != nil {
			until = earlier(until, p.Until.Time)
		} else if r.DeletedAt != nil {
			until = earlier(until, r.DeletedAt.Time)
		}
		if from.Before(until) {
			stretches = append(append(stretches, gaps(r, cursor, from)...), stretch{from: from, until: until, held: true})
			cursor = until
		}
	}
	return append(stretches, gaps(r, cursor, end)...)
}

// gaps splits a period without enforcement wherever its cause changes.
// Otherwise a late cancellation would appear to explain the time before it.
func gaps(r *v1beta1.PlanReport, from, until time.Time) (found []stretch) {
	cuts := []time.Time{until}
	events := []*metav1.Time{firstApproval(r), r.DeletedAt}
	for _, c := range r.Cancellations {
		events = append(events, &c.At)
	}
	for _, a := range r.Absences {
		events = append(events, &a.From, a.Until)
	}
	for _, at := range events {
		if at != nil && at.Time.Before(until) {
			cuts = append(cuts, at.Time)
		}
	}
	slices.SortFunc(cuts, time.Time.Compare)
	for _, cut := range cuts {
		if !from.Before(cut) {
			continue
		}
		if why := cause(r, from, cut); len(found) > 0 && found[len(found)-1].cause == why {
			found[len(found)-1].until = cut
		} else {
			found = append(found, stretch{from: from, until: cut, cause: why})
		}
		from = cut
	}
	return found
}

func firstApproval(r *v1beta1.PlanReport) *metav1.Time {
	if len(r.Specs) == 0 {
		return nil
	}
	return r.Specs[0].ApprovedAt
}

func cause(r *v1beta1.PlanReport, from, until time.Time) string {
	switch approved, canceler := firstApproval(r), cancelerAt(r, from); {
	case r.DeletedAt != nil && !from.Before(r.DeletedAt.Time):
		return "the plan was deleted"
	case canceler != "":
		return canceler + " canceled the plan"
	case len(r.Specs) == 0 || approved != nil && !until.After(approved.Time):
		return "the plan was not approved"
	case slices.ContainsFunc(r.Absences, func(a v1alpha1.Absence) bool {
		return a.WholeScope && !a.From.After(from) && (a.Until == nil || a.Until.After(from))
	}):
		return nothingExisted
	case slices.ContainsFunc(r.Tampering, func(t v1alpha1.Tampering) bool { return !t.RepairedAt.Time.Before(from) && !t.RepairedAt.After(until) }):
		return "its policies were tampered with"
	}
	return "its policies were not seen in effect"
}

// cancelerAt returns who last canceled the plan at or before t.
// It returns "" if the freeze took effect again between that cancellation and t.
func cancelerAt(r *v1beta1.PlanReport, t time.Time) string {
	for _, c := range slices.Backward(r.Cancellations) {
		reactivated := slices.ContainsFunc(r.Enforced, func(p v1alpha1.Period) bool { return p.From.After(c.At.Time) && !p.From.After(t) })
		if !c.At.After(t) && !reactivated {
			return c.By
		}
	}
	return ""
}

func earlier(a, b time.Time) time.Time { return slices.MinFunc([]time.Time{a, b}, time.Time.Compare) }
func later(a, b time.Time) time.Time   { return slices.MaxFunc([]time.Time{a, b}, time.Time.Compare) }
