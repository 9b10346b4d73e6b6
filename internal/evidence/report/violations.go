package report

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/platform/safetext"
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

// bounded shortens the names in a row. A plan refuses a write before anything has validated them.
func bounded(a v1beta1.Attempt) v1beta1.Attempt {
	const maxName, maxUser = 256, 512
	a.User = safetext.ClipName(a.User, maxUser)
	a.Source = safetext.ClipName(a.Source, maxUser)
	for _, name := range []*string{&a.Object.Namespace, &a.Object.Kind, &a.Object.Name, &a.Subresource} {
		*name = safetext.ClipName(*name, maxName)
	}
	return a
}

// trimViolations drops rows down to the limit. Each is the oldest row of the user who has the most, so that one user's
// flood does not push out another's. The writes that used an exception go last.
func trimViolations(r *v1beta1.PlanReport, limit int) {
	if len(r.Violations) <= limit {
		return
	}
	type share struct {
		user     string
		excepted bool
	}
	shareOf := func(row *v1beta1.Attempt) share { return share{row.User, row.Outcome == v1beta1.OutcomeExcepted} }
	rows := map[share]int{}
	for i := range r.Violations {
		rows[shareOf(&r.Violations[i])]++
	}
	goesBefore := func(a, b share) bool {
		if a.excepted != b.excepted {
			return b.excepted
		}
		return rows[a] > rows[b]
	}
	for len(r.Violations) > limit {
		first := 0
		for i := range r.Violations {
			if goesBefore(shareOf(&r.Violations[i]), shareOf(&r.Violations[first])) {
				first = i
			}
		}
		rows[shareOf(&r.Violations[first])]--
		r.Violations = slices.Delete(r.Violations, first, first+1)
		drop(r, Violations, 1)
	}
}
