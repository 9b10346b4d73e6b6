// Package approval holds the four-eyes rules: which spec of a plan is in force, who may decide on
// it, and what a decision does. Both programs run the same functions on a plan's status, so a
// decision is right even when the controllers have not yet seen the latest edit.
package approval

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/category"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const maxHistory = 20

// AskedFor reports whether a spec needs approval wherever it applies.
func AskedFor(spec *v1alpha1.ProtectionPlanSpec) bool {
	return spec.ApprovalMode == v1alpha1.ApprovalModeRequired || category.IsProduction(spec.EnvironmentRef)
}

// Sync brings the approval status up to date with the spec. Needed is whether that spec needs
// approval of itself or by the namespaces that it covers.
func Sync(plan *v1alpha1.ProtectionPlan, needed bool, now time.Time) {
	status := &plan.Status.Approval
	digest := Digest(&plan.Spec)
	edited := digest != status.Digest
	status.Digest, status.Required = digest, needed || status.Protected

	switch {
	case Canceled(plan):
		// Only reactivation asks again, so that a sync from Git never undoes the decision.
	case status.ApprovedBy != "" && SpecIsEffective(plan):
		status.Protected = status.Required
		status.ApprovedSpec = plan.Spec.DeepCopy()
		if status.State != v1alpha1.ApprovalApproved { // An edit was taken back.
			status.State, status.Comment = v1alpha1.ApprovalApproved, ""
			status.DecidedBy, status.DecidedAt = status.ApprovedBy, status.ApprovedAt
		}
	case !status.Required:
		clearRequest(status)
		status.ApprovedSpec, status.ApprovedBy, status.ApprovedAt = plan.Spec.DeepCopy(), "", nil
	case edited || status.State == "":
		edit := editsOf(plan)
		if !edited || edit.At.IsZero() { // A namespace's labels asked, not an edit.
			edit.At = metav1.NewTime(now)
		}
		request(status, edit.By, edit.At, "")
	}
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

// SpecIsEffective reports whether the spec as it stands is the one in force.
func SpecIsEffective(plan *v1alpha1.ProtectionPlan) bool {
	approved := plan.Status.Approval.ApprovedSpec
	return approved != nil && Digest(approved) == Digest(&plan.Spec)
}

// Canceled reports whether someone ended the plan.
func Canceled(plan *v1alpha1.ProtectionPlan) bool { return plan.Status.Phase == v1alpha1.PhaseCanceled }

// HasUnexpiredEffectiveSpec reports whether the plan has a spec in force whose window is open or still to come.
func HasUnexpiredEffectiveSpec(plan *v1alpha1.ProtectionPlan, now time.Time) bool {
	approved := plan.Status.Approval.ApprovedSpec
	return approved != nil && !Canceled(plan) && !Expired(approved, now)
}

// Waiting reports whether a decision on the plan would make a difference.
func Waiting(plan *v1alpha1.ProtectionPlan, now time.Time) bool {
	return plan.Status.Approval.State == v1alpha1.ApprovalPending && !Canceled(plan) &&
		(HasUnexpiredEffectiveSpec(plan, now) || !Expired(&plan.Spec, now))
}

// Unfinished returns the specs of the plan that are in force, or may yet be.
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

// Expired reports whether the spec's last window has closed. One that cannot be read has not.
func Expired(spec *v1alpha1.ProtectionPlanSpec, now time.Time) bool {
	schedule, err := window.Of(spec)
	return err == nil && schedule.Over(now)
}
