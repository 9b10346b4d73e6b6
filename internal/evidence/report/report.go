// Package report makes a report for each window of a plan, from the journal's entries. While the window is open, it says
// what the journal must take from the plan and the applications. Their statuses keep only recent entries.
package report

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// NotePlan brings a report up to date with its plan.
func NotePlan(r *v1beta1.PlanReport, plan *v1alpha1.ProtectionPlan, now time.Time) {
	status := plan.Status.DeepCopy()
	switch current := For(plan).Window; {
	case current.ID != r.Window.ID:
		closeWindow(r, now) // The plan has another window. Close this one if an edit cut it short.
	case len(r.Specs) > 0 && current.EndAt != nil && current.EndAt.Before(&plan.CreationTimestamp):
		// The plan was restored after this window, and may be older than what the report has.
	default:
		// Once the freeze has been in effect, an edit of the plan cannot move the report's start.
		if r.Window.EndAt = current.EndAt; len(r.Enforced) == 0 {
			r.Window.StartAt = current.StartAt
		}
		r.UID, r.CanceledBy, r.CanceledAt = cmp.Or(r.UID, plan.UID), "", nil
		noteTerms(r, plan)
	}
	noteRestore(r, plan)
	if ended := status.EndedWindow; ended != nil && !ended.At.Before(&r.Window.StartAt) && (r.Window.EndAt == nil || !r.Window.EndAt.Before(&ended.At)) {
		closeWindow(r, ended.At.Time)
		cancellations(r).merge([]v1beta1.Cancellation{{At: ended.At, Until: &ended.Until, By: ended.By, Reason: ended.Reason}})
	}
	if approval.Canceled(plan) && status.TerminatedAt != nil && !past(r, *status.TerminatedAt) {
		r.CanceledBy, r.CanceledAt = status.TerminatedBy, status.TerminatedAt
		cancellations(r).merge([]v1beta1.Cancellation{{At: *status.TerminatedAt, By: status.TerminatedBy, Reason: status.Reason}})
	}
	enforced(r).follow(status.Enforced, func(p v1alpha1.Period) bool { return overlaps(r, p.From, p.Until) })
	absences(r).follow(status.Absences, func(a v1alpha1.Absence) bool { return overlaps(r, a.From, a.Until) })
	tampering(r).merge(slices.DeleteFunc(status.Tampering, func(t v1alpha1.Tampering) bool {
		// Also keep a repair that ended an enforced period.
		// That can be after the window, if the controllers missed its end.
		return !during(r, t.RepairedAt) && !slices.ContainsFunc(r.Enforced, func(p v1alpha1.Period) bool { return p.Until.Equal(&t.RepairedAt) })
	}))
	for i := range status.Exceptions {
		status.Exceptions[i].Objects = nil
	}
	exceptions(r).follow(status.Exceptions, func(e v1alpha1.Exception) bool { return overlaps(r, e.GrantedAt, e.EndedAt) })
}

// noteTerms adds the spec in force, and the namespaces that it has led to.
func noteTerms(r *v1beta1.PlanReport, plan *v1alpha1.ProtectionPlan) {
	status := plan.Status.Approval.DeepCopy()
	if status.ApprovedSpec == nil {
		return
	}
	spec := v1beta1.SpecInForce{
		Digest: approval.Digest(status.ApprovedSpec), Spec: *status.ApprovedSpec, Authors: approval.Writers(plan),
		ApprovedBy: status.ApprovedBy, Imported: status.Imported, ApprovedAt: status.ApprovedAt, Votes: status.Votes,
	}
	for _, event := range status.History {
		if event.Event == v1alpha1.EventApproved && event.At.Equal(status.ApprovedAt) {
			spec.Comment = event.Comment
		}
	}
	if last := lastSpecLike(r, spec); last == nil {
		r.Specs = append(r.Specs, spec)
	} else {
		last.Spec.Ticket = spec.Spec.Ticket
	}

	const maxSelected = 10_000 // Even the longest names then leave room for the rest of a report.
	var reached []string
	if plan.Status.Selection != nil {
		reached = plan.Status.Selection.Namespaces
	} else if len(spec.Spec.Scope.ApplicationRefs) > 0 {
		reached = plan.Status.Namespaces
	}
	if len(reached) > 0 && len(r.SelectedNamespaces)+len(reached) <= maxSelected {
		r.SelectedNamespaces = sets.List(sets.New(r.SelectedNamespaces...).Insert(reached...))
	}
}

// lastSpecLike returns the report's last spec if that is the same approval of the same spec, and otherwise nil.
func lastSpecLike(r *v1beta1.PlanReport, spec v1beta1.SpecInForce) *v1beta1.SpecInForce {
	if last := len(r.Specs) - 1; last >= 0 && r.Specs[last].Digest == spec.Digest && r.Specs[last].ApprovedAt.Equal(spec.ApprovedAt) {
		return &r.Specs[last]
	}
	return nil
}

func putSpec(r *v1beta1.PlanReport, spec v1beta1.SpecInForce) {
	if last := lastSpecLike(r, spec); last != nil {
		*last = spec
	} else {
		r.Specs = append(r.Specs, spec)
	}
}

// Close ends the window and any open enforced period. It is for a report that will get no more updates.
func Close(r *v1beta1.PlanReport, now time.Time) {
	now = now.Truncate(time.Second)
	closeWindow(r, now)
	for i := range r.Enforced {
		if r.Enforced[i].Until == nil {
			r.Enforced[i].Until = &metav1.Time{Time: now}
		}
	}
}

func closeWindow(r *v1beta1.PlanReport, now time.Time) {
	if r.Window.EndAt == nil || r.Window.EndAt.After(now) {
		r.Window.EndAt = &metav1.Time{Time: now.Truncate(time.Second)}
	}
}
