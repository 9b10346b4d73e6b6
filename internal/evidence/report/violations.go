package report

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// AddViolations adds the violations of more to r. Repeats of the same write are merged into one row.
func AddViolations(r, more *v1beta1.PlanReport) {
	for _, attempt := range more.Violations {
		i := slices.IndexFunc(r.Violations, func(row v1beta1.Attempt) bool { return timeless(row) == timeless(attempt) })
		if i < 0 {
			r.Violations = append(r.Violations, attempt)
			continue
		}
		row := &r.Violations[i]
		row.Count += attempt.Count
		if attempt.FirstAt.Before(&row.FirstAt) {
			row.FirstAt = attempt.FirstAt
		}
		if row.LastAt.Before(&attempt.LastAt) {
			row.LastAt = attempt.LastAt
		}
	}
	slices.SortStableFunc(r.Violations, func(a, b v1beta1.Attempt) int { return a.LastAt.Compare(b.LastAt.Time) })
	drop(r, Violations, more.Dropped[Violations])
	trimViolations(r, maxRows)
}

func timeless(a v1beta1.Attempt) v1beta1.Attempt {
	a.Count, a.FirstAt, a.LastAt = 0, metav1.Time{}, metav1.Time{}
	return a
}

// trimViolations drops the oldest rows down to the limit.
// It drops the writes that used an exception last, so that many refusals cannot push them out of the report.
func trimViolations(r *v1beta1.PlanReport, limit int) {
	for len(r.Violations) > limit {
		i := max(0, slices.IndexFunc(r.Violations, func(row v1beta1.Attempt) bool { return row.Outcome != v1beta1.OutcomeExcepted }))
		r.Violations = slices.Delete(r.Violations, i, i+1)
		drop(r, Violations, 1)
	}
}
