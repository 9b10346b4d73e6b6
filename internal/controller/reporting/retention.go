package reporting

import (
	"cmp"
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const maxWindows = 100

// surplus returns the closed reports beyond maxWindows. Those past their retention go first, and then those with
// the lowest weight. One person therefore cannot push out an approved window's report by creating many windows.
func (r *reconciler) surplus(entries []report.Entry, current report.Entry, now time.Time) map[string]bool {
	weight := func(e report.Entry) int {
		if e.Window.EndAt != nil && now.Sub(e.Window.EndAt.Time) > r.retention {
			return 0
		}
		return e.Weight
	}
	surplus := map[string]bool{}
	ranked := slices.DeleteFunc(slices.Clone(entries), func(e report.Entry) bool { return e.Window.ID == current.Window.ID || !e.Closed })
	slices.SortStableFunc(ranked, func(a, b report.Entry) int { return cmp.Compare(weight(a), weight(b)) })
	for _, e := range ranked[:max(0, len(ranked)-maxWindows)] {
		surplus[e.Window.ID] = true
	}
	return surplus
}

// retain returns when the report of a deleted plan is due to go.
func (r *reconciler) retain(ctx context.Context, entry report.Entry, now time.Time) (time.Time, error) {
	if entry.DeletedAt == nil {
		entry.Closed = true
		return now.Add(r.retention + time.Second), r.store.Update(ctx, entry, func(stored *v1beta1.PlanReport) {
			report.Close(stored, now)
			stored.DeletedAt = &metav1.Time{Time: now}
		})
	}
	if due := entry.DeletedAt.Add(r.retention); due.After(now) {
		return due, nil
	}
	return time.Time{}, r.store.Delete(ctx, entry)
}
