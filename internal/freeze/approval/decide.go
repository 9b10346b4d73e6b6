package approval

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var plans = v1alpha1.GroupVersion.WithResource("protectionplans").GroupResource()

// Act says who makes a decision on a plan, when, and with what comment.
// Call Sync on the plan before any function that takes an Act.
type Act struct {
	User    string
	Time    time.Time
	Comment string
	// Aliases are the other names of the same person.
	Aliases []string
}

func (a Act) names() []string { return append([]string{a.User}, a.Aliases...) }

// Approve makes the current spec the approved spec. Needed has the same meaning as in Sync.
func Approve(plan *v1alpha1.ProtectionPlan, act Act, needed bool) error {
	if err := decide(plan, act, v1alpha1.ApprovalApproved, v1alpha1.EventApproved); err != nil {
		return err
	}
	status := &plan.Status.Approval
	status.ApprovedSpec, status.ApprovedGeneration = plan.Spec.DeepCopy(), latestGeneration(plan)
	status.ApprovedBy, status.ApprovedAt = status.DecidedBy, status.DecidedAt
	status.Required, status.Protected, status.ReactivatedBy = needed, needed, nil
	return nil
}

// Reject rejects the pending request. If the request is for an edit, the approved spec stays as it is.
// Otherwise Reject cancels the plan.
func Reject(plan *v1alpha1.ProtectionPlan, act Act) error {
	if err := decide(plan, act, v1alpha1.ApprovalRejected, v1alpha1.EventRejected); err != nil {
		return err
	}
	if plan.Status.Approval.ApprovedSpec == nil || SpecIsEffective(plan) {
		end(plan, act, "Rejected")
	}
	return nil
}

func decide(plan *v1alpha1.ProtectionPlan, act Act, state v1alpha1.ApprovalState, event v1alpha1.ApprovalEventType) error {
	if plan.DeletionTimestamp != nil {
		return conflict(plan, "it is being deleted")
	}
	if !Waiting(plan, act.Time) {
		return conflict(plan, "nothing waits for a decision: "+whyNotWaiting(plan))
	}
	if act.byOneOf(Editors(plan)) {
		return apierrors.NewForbidden(plans, plan.Name, fmt.Errorf(
			"%q created, edited or reactivated this plan, under this name or another of the same User, since its last approval, and nobody decides on their own change; ask another approver", act.User))
	}
	status, at := &plan.Status.Approval, metav1.NewTime(act.Time)
	status.State, status.DecidedBy, status.DecidedAt, status.Comment = state, act.User, &at, act.Comment
	remember(status, v1alpha1.ApprovalEvent{Event: event, By: act.User, At: at, Comment: act.Comment})
	return nil
}

func whyNotWaiting(plan *v1alpha1.ProtectionPlan) string {
	switch status := plan.Status.Approval; {
	case Canceled(plan):
		return "the plan is canceled; reactivate it to ask again"
	case status.State == v1alpha1.ApprovalApproved:
		return fmt.Sprintf("%q has approved it already", status.DecidedBy)
	case status.State == v1alpha1.ApprovalRejected:
		return fmt.Sprintf("%q rejected this edit; edit the plan to ask again", status.DecidedBy)
	case !status.Required:
		return "the plan needs no approval"
	default:
		return "its window has passed"
	}
}

// Cancel ends a plan early. An approved plan takes a reason, and someone who is not one of its authors.
func Cancel(plan *v1alpha1.ProtectionPlan, act Act) error {
	if !HasUnexpiredEffectiveSpec(plan, act.Time) && !Waiting(plan, act.Time) {
		return conflict(plan, "it has ended already")
	}
	if err := CheckNotAuthor(plan, act, "cancel"); err != nil {
		return err
	}
	if guarded(plan, act.Time) && strings.TrimSpace(act.Comment) == "" {
		return apierrors.NewInvalid(v1alpha1.GroupVersion.WithKind("PlanAction").GroupKind(), plan.Name, field.ErrorList{
			field.Required(field.NewPath("spec", "reason"), "say why an approved plan must end early; it is kept in the report"),
		})
	}
	end(plan, act, "Canceled")
	return nil
}

func end(plan *v1alpha1.ProtectionPlan, act Act, verb string) {
	plan.Status.Phase, plan.Status.Reason = v1alpha1.PhaseCanceled, explain(verb, act)
	plan.Status.TerminatedBy, plan.Status.TerminatedAt = act.User, new(metav1.NewTime(act.Time))
	// Revoke the exceptions, so that reactivating the plan does not bring them back.
	exception.Revocation{By: act.User, Reason: "the plan was canceled", At: act.Time}.RevokeAll(&plan.Status)
}

// Reactivated is the prefix of a plan's status.reason after a reactivation, until the controllers process it.
const Reactivated = "Reactivated"

// Reactivate restarts an ended plan as if it were new. Needed has the same meaning as in Sync.
func Reactivate(plan *v1alpha1.ProtectionPlan, act Act, needed bool) error {
	switch {
	case plan.DeletionTimestamp != nil:
		return conflict(plan, "it is being deleted")
	case HasUnexpiredEffectiveSpec(plan, act.Time) || Waiting(plan, act.Time):
		return conflict(plan, "it has not ended")
	case Expired(&plan.Spec, act.Time):
		return conflict(plan, "its window has passed; move spec.timeRange first")
	}
	status := &plan.Status.Approval
	status.ApprovedSpec, status.ApprovedBy, status.ApprovedAt, status.Protected = nil, "", nil, false
	status.ReactivatedBy = slices.Compact(slices.Sorted(slices.Values(append(status.ReactivatedBy, act.names()...))))
	plan.Status.Phase, plan.Status.Reason = v1alpha1.PhaseScheduled, explain(Reactivated, act)
	plan.Status.TerminatedBy, plan.Status.TerminatedAt = "", nil
	if needed {
		plan.Status.Phase = v1alpha1.PhasePendingApproval
		request(status, act.User, metav1.NewTime(act.Time), act.Comment)
	}
	Sync(plan, needed, act.Time)
	return nil
}

// guarded reports whether the plan needed approval, was approved and has not ended.
func guarded(plan *v1alpha1.ProtectionPlan, now time.Time) bool {
	return plan.Status.Approval.Protected && HasUnexpiredEffectiveSpec(plan, now)
}

// CheckDelete refuses to delete a plan that needed approval, was approved and has not ended.
func CheckDelete(plan *v1alpha1.ProtectionPlan, now time.Time) error {
	if !guarded(plan, now) {
		return nil
	}
	return apierrors.NewForbidden(plans, plan.Name, fmt.Errorf(
		"an approved plan cannot be deleted before it ends; an approver who did not write it can end it now with: "+
			`kubectl patch tplan %s -n %s --subresource=cancel --type=merge -p '{"spec":{"reason":"..."}}'`, plan.Name, plan.Namespace))
}

func explain(verb string, act Act) string {
	if act.Comment == "" {
		return verb + " by " + act.User
	}
	return verb + " by " + act.User + ": " + act.Comment
}

func conflict(plan *v1alpha1.ProtectionPlan, cause string) error {
	return apierrors.NewConflict(plans, plan.Name, errors.New(cause))
}
