package report

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/platform/gzipped"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Violations is the key of the list of violations in a report's Dropped.
const Violations = "violations"

const (
	maxRows  = 500
	maxSpecs = 20
)

// A list is one of the lists in a report. Its rows are sorted by time.
type list[T any] struct {
	report *v1beta1.PlanReport
	name   string
	rows   *[]T
	// identify returns a row's start time, and a key that distinguishes it from other rows in the same second.
	identify func(T) (metav1.Time, string)
	// final, if set, picks the rows that no other version replaces. A restored status has earlier versions.
	final func(T) bool
}

func enforced(r *v1beta1.PlanReport) list[v1alpha1.Period] {
	return list[v1alpha1.Period]{
		r, "enforced", &r.Enforced,
		func(p v1alpha1.Period) (metav1.Time, string) { return p.From, "" },
		func(p v1alpha1.Period) bool { return p.From.Before(p.Until) }, // Another may begin in the same second.
	}
}

// gaps tells restores apart by their end, because it is known better than their start.
func gaps(r *v1beta1.PlanReport) list[v1beta1.Gap] {
	return list[v1beta1.Gap]{
		r, "gaps", &r.Gaps,
		func(g v1beta1.Gap) (metav1.Time, string) { return latest(g.From, g.Until), string(g.Cause) },
		func(g v1beta1.Gap) bool { return g.Until != nil },
	}
}

func absences(r *v1beta1.PlanReport) list[v1alpha1.Absence] {
	return list[v1alpha1.Absence]{
		r, "absences", &r.Absences,
		func(a v1alpha1.Absence) (metav1.Time, string) { return a.From, a.Missing },
		func(a v1alpha1.Absence) bool { return a.From.Before(a.Until) },
	}
}

func tampering(r *v1beta1.PlanReport) list[v1alpha1.Tampering] {
	return list[v1alpha1.Tampering]{
		r, "tampering", &r.Tampering,
		func(t v1alpha1.Tampering) (metav1.Time, string) { return t.RepairedAt, t.PolicyName + t.Finding }, nil,
	}
}

func exceptions(r *v1beta1.PlanReport) list[v1alpha1.Exception] {
	return list[v1alpha1.Exception]{
		r, "exceptions", &r.Exceptions,
		func(e v1alpha1.Exception) (metav1.Time, string) { return e.GrantedAt, e.ID },
		func(e v1alpha1.Exception) bool { return e.EndedAt != nil },
	}
}

func cancellations(r *v1beta1.PlanReport) list[v1beta1.Cancellation] {
	return list[v1beta1.Cancellation]{
		r, "cancellations", &r.Cancellations,
		func(c v1beta1.Cancellation) (metav1.Time, string) { return c.At, c.By }, nil,
	}
}

func changes(r *v1beta1.PlanReport) list[v1beta1.ReportedChange] {
	return list[v1beta1.ReportedChange]{
		r, "changes", &r.Changes,
		func(c v1beta1.ReportedChange) (metav1.Time, string) {
			return c.At, fmt.Sprint(c.Application, "/", c.Generation, "/", c.Part)
		}, nil,
	}
}

func rollbacks(r *v1beta1.PlanReport) list[v1beta1.ReportedRollback] {
	return list[v1beta1.ReportedRollback]{
		r, "rollbacks", &r.Rollbacks,
		func(b v1beta1.ReportedRollback) (metav1.Time, string) { return b.At, b.ID },
		func(b v1beta1.ReportedRollback) bool { return (&v1alpha1.RollbackRecord{Status: b.Status}).Finished() },
	}
}

func violations(r *v1beta1.PlanReport) list[v1beta1.Attempt] {
	return list[v1beta1.Attempt]{report: r, name: Violations, rows: &r.Violations}
}

func specs(r *v1beta1.PlanReport) list[v1beta1.SpecInForce] {
	return list[v1beta1.SpecInForce]{report: r, name: "specs", rows: &r.Specs}
}

type identity struct {
	at  int64
	key string
}

func (l list[T]) identity(row T) identity {
	at, key := l.identify(row)
	return identity{at.Unix(), key}
}

func (l list[T]) places(rows []T) map[identity]int {
	places := make(map[identity]int, len(rows))
	for i, row := range rows {
		places[l.identity(row)] = i
	}
	return places
}

// since returns the rows that an earlier version of the list lacks, or has in another form.
func (l list[T]) since(earlier []T) []T {
	places := l.places(earlier)
	return slices.DeleteFunc(slices.Clone(*l.rows), func(row T) bool {
		i, known := places[l.identity(row)]
		return known && equality.Semantic.DeepEqual(earlier[i], row)
	})
}

// follow merges the rows that belong in the list, and those that it has already. One of those may turn out to have
// ended before the window began.
func (l list[T]) follow(rows []T, belongs func(T) bool) {
	places := l.places(*l.rows)
	l.merge(slices.DeleteFunc(rows, func(row T) bool {
		_, known := places[l.identity(row)]
		return !known && !belongs(row)
	}))
}

// put merges a row, unless it is nil.
func (l list[T]) put(row *T) {
	if row != nil {
		l.merge([]T{*row})
	}
}

// merge adds rows, or replaces their earlier versions.
func (l list[T]) merge(rows []T) {
	places := l.places(*l.rows)
	for _, row := range rows {
		id := l.identity(row)
		switch i, known := places[id]; {
		case known && (l.final == nil || !l.final((*l.rows)[i])):
			(*l.rows)[i] = row
		case known:
		// After a drop, add only rows newer than the oldest one kept. An older row was dropped and counted.
		case l.report.Dropped[l.name] == 0 || len(*l.rows) == 0 || id.at > l.identity((*l.rows)[0]).at:
			places[id], *l.rows = len(*l.rows), append(*l.rows, row)
		}
	}
	slices.SortStableFunc(*l.rows, func(a, b T) int { return cmp.Compare(l.identity(a).at, l.identity(b).at) })
}

func (l list[T]) trim(limit int) {
	if l.name == Violations {
		trimViolations(l.report, limit)
	} else if excess := len(*l.rows) - limit; excess > 0 {
		*l.rows = (*l.rows)[excess:]
		drop(l.report, l.name, int64(excess))
	}
}

func (l list[T]) length() int { return len(*l.rows) }

func (l list[T]) storedSize() int { return len(gzipped.PackJSON(*l.rows)) }
