// Package approval has the four-eyes rules: which spec of a plan is approved, who may decide on it, and what a decision
// does. The API server and the controllers run the same functions on a plan's status. A decision is therefore correct
// even if the controllers have not yet seen the latest edit.
package approval

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/category"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const maxHistory = 20

// AskedFor reports whether a spec needs approval regardless of the namespaces that it covers.
func AskedFor(spec *v1alpha1.ProtectionPlanSpec) bool {
	return spec.ApprovalMode == v1alpha1.ApprovalModeRequired || spec.Quorum != nil || category.IsProduction(spec.EnvironmentRef)
}

// Sync brings the approval status up to date with the spec.
// Needed is whether the spec needs approval, because of its own fields or because of a namespace that it covers.
func Sync(plan *v1alpha1.ProtectionPlan, needed bool, now time.Time) {
	status := &plan.Status.Approval
	digest := Digest(&plan.Spec)
	edited := digest != status.Digest
	status.Digest, status.Required = digest, needed || status.Protected

	switch {
	case Canceled(plan):
		// A canceled plan requests approval again only when it is reactivated.
		// A sync from Git must not undo the cancellation.
	case status.ApprovedBy != "" && SpecIsEffective(plan):
		status.Protected = status.Required
		status.ApprovedSpec = plan.Spec.DeepCopy()
		if status.State != v1alpha1.ApprovalApproved { // Someone reverted an unapproved edit.
			status.State, status.Comment = v1alpha1.ApprovalApproved, ""
			status.DecidedBy, status.DecidedAt = status.ApprovedBy, status.ApprovedAt
		}
	case !status.Required:
		clearRequest(status)
		endWithdrawnBreakGlass(plan, cmp.Or(editsOf(plan).By, "system"), now)
		status.ApprovedSpec, status.ApprovedBy, status.ApprovedAt, status.Votes, status.Imported = plan.Spec.DeepCopy(), "", nil, nil, false
	case edited || status.State == "":
		edit := editsOf(plan)
		if !edited || edit.At.IsZero() { // A change of a namespace's labels caused the request, not an edit.
			edit.At = metav1.NewTime(now)
		}
		request(status, edit.By, edit.At, "")
	}
	syncBallots(plan, now)
}

func request(status *v1alpha1.PlanApprovalStatus, by string, at metav1.Time, comment string) {
	clearRequest(status)
	status.State, status.RequestedBy, status.RequestedAt = v1alpha1.ApprovalPending, by, &at
	remember(status, v1alpha1.ApprovalEvent{Event: v1alpha1.EventRequested, By: by, At: at, Comment: comment})
}

func clearRequest(status *v1alpha1.PlanApprovalStatus) {
	status.State, status.RequestedBy, status.RequestedAt = "", "", nil
	status.DecidedBy, status.DecidedAt, status.Comment = "", nil, ""
}

func remember(status *v1alpha1.PlanApprovalStatus, event v1alpha1.ApprovalEvent) {
	status.History = append(status.History, event)
	status.History = status.History[max(0, len(status.History)-maxHistory):]
}

// SpecIsEffective reports whether the current spec has the same digest as the approved spec.
func SpecIsEffective(plan *v1alpha1.ProtectionPlan) bool {
	approved := plan.Status.Approval.ApprovedSpec
	return approved != nil && Digest(approved) == Digest(&plan.Spec)
}

// Canceled reports whether someone ended the plan.
func Canceled(plan *v1alpha1.ProtectionPlan) bool { return plan.Status.Phase == v1alpha1.PhaseCanceled }

// HasUnexpiredEffectiveSpec reports whether the plan has an approved spec with a current or future window.
// It is false for a canceled plan.
func HasUnexpiredEffectiveSpec(plan *v1alpha1.ProtectionPlan, now time.Time) bool {
	if plan.Status.Approval.ApprovedSpec == nil || Canceled(plan) {
		return false
	}
	schedule, err := window.InForce(plan)
	return err != nil || !schedule.Over(now)
}

// Waiting reports whether the plan has a pending request for approval, and has not been canceled or expired.
func Waiting(plan *v1alpha1.ProtectionPlan, now time.Time) bool {
	return plan.Status.Approval.State == v1alpha1.ApprovalPending && !Canceled(plan) &&
		(HasUnexpiredEffectiveSpec(plan, now) || !Expired(&plan.Spec, now))
}

// Unfinished returns the plan's approved spec and its current spec, leaving out either if it has expired.
// It returns none for a canceled plan.
func Unfinished(plan *v1alpha1.ProtectionPlan, now time.Time) []*v1alpha1.ProtectionPlanSpec {
	var specs []*v1alpha1.ProtectionPlanSpec
	if HasUnexpiredEffectiveSpec(plan, now) {
		specs = append(specs, plan.Status.Approval.ApprovedSpec)
	}
	if !Canceled(plan) && !Expired(&plan.Spec, now) {
		specs = append(specs, &plan.Spec)
	}
	return specs
}

// Expired reports whether the spec's last window has closed. It is false if the schedule cannot be parsed.
func Expired(spec *v1alpha1.ProtectionPlanSpec, now time.Time) bool {
	schedule, err := window.Of(spec)
	return err == nil && schedule.Over(now)
}
