// Package evidence keeps a report for each window of a plan. A report copies what it needs from the
// plan and the applications while the window is open, since their lists are short and they may be deleted.
package evidence

import (
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// For returns an empty report of the window that a plan's status shows.
func For(plan *v1alpha1.ProtectionPlan) *v1beta1.PlanReport {
	start := ptr.Deref(plan.Status.Window.StartAt, plan.CreationTimestamp)
	return &v1beta1.PlanReport{
		ObjectMeta: metav1.ObjectMeta{Namespace: plan.Namespace, Name: plan.Name, UID: plan.UID, CreationTimestamp: plan.CreationTimestamp},
		Window: v1beta1.ReportWindow{
			// The UID keeps a plan that is created anew from adding to the evidence of the old one.
			ID:      strings.ToLower(start.UTC().Format("20060102T150405Z")) + "-" + string(plan.UID[:min(len(plan.UID), 5)]),
			StartAt: start, EndAt: plan.Status.Window.EndAt.DeepCopy(),
		},
	}
}

// NotePlan brings a report up to date with its plan.
func NotePlan(r *v1beta1.PlanReport, plan *v1alpha1.ProtectionPlan, now time.Time) {
	status := plan.Status.DeepCopy()
	if current := For(plan).Window; current.ID == r.Window.ID {
		r.Window = current
		noteSpec(r, status.Approval)
	} else {
		closeWindow(r, now) // If an edit moved it.
	}
	if approval.Canceled(plan) && !past(r, ptr.Deref(status.TerminatedAt, metav1.Time{})) {
		r.CanceledBy, r.CanceledAt = status.TerminatedBy, status.TerminatedAt
	}
	enforced(r).merge(slices.DeleteFunc(status.Enforced, func(p v1alpha1.Period) bool { return !overlaps(r, p.From, p.Until) }))
	tampering(r).merge(slices.DeleteFunc(status.Tampering, func(t v1alpha1.Tampering) bool { return !during(r, t.RepairedAt) }))
	exceptions(r).merge(slices.DeleteFunc(status.Exceptions, func(e v1alpha1.Exception) bool { return !overlaps(r, e.GrantedAt, e.EndedAt) }))
}

func noteSpec(r *v1beta1.PlanReport, status v1alpha1.PlanApprovalStatus) {
	if status.ApprovedSpec == nil {
		return
	}
	spec := v1beta1.SpecInForce{Digest: approval.Digest(status.ApprovedSpec), Spec: *status.ApprovedSpec, ApprovedBy: status.ApprovedBy, ApprovedAt: status.ApprovedAt}
	for _, event := range status.History {
		if event.Event == v1alpha1.EventApproved && event.At.Equal(status.ApprovedAt) {
			spec.Comment = event.Comment
		}
	}
	if last := len(r.Specs) - 1; last < 0 || r.Specs[last].Digest != spec.Digest || !r.Specs[last].ApprovedAt.Equal(spec.ApprovedAt) {
		r.Specs = append(r.Specs, spec)
	}
}

// Close ends whatever is still open in a report that will get no more news.
func Close(r *v1beta1.PlanReport, now time.Time) {
	closeWindow(r, now)
	for i := range r.Enforced {
		if r.Enforced[i].Until == nil {
			r.Enforced[i].Until = &metav1.Time{Time: now}
		}
	}
}

func closeWindow(r *v1beta1.PlanReport, now time.Time) {
	if r.Window.EndAt == nil || r.Window.EndAt.After(now) {
		r.Window.EndAt = &metav1.Time{Time: now}
	}
}

func past(r *v1beta1.PlanReport, t metav1.Time) bool {
	return r.Window.EndAt != nil && !t.Before(r.Window.EndAt)
}

func during(r *v1beta1.PlanReport, t metav1.Time) bool {
	return !t.Before(&r.Window.StartAt) && !past(r, t)
}

func overlaps(r *v1beta1.PlanReport, from metav1.Time, until *metav1.Time) bool {
	return !past(r, from) && (until == nil || until.After(r.Window.StartAt.Time))
}
