package approval

import (
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	// Groups are the user's Kubernetes groups.
	Groups []string
	// AliasesOf, if set, returns the present names of someone who voted earlier.
	AliasesOf func(name string) []string
}

func (a Act) names() []string { return append([]string{a.User}, a.Aliases...) }

// Approve votes for the current spec, which becomes the approved spec once it has its quorum.
// Needed has the same meaning as in Sync.
func Approve(plan *v1alpha1.ProtectionPlan, act Act, needed bool) error {
	if err := checkDecider(plan, act); err != nil {
		return err
	}
	status, quorums := &plan.Status.Approval, quorumsFor(plan, v1alpha1.MotionApprove, act.Time)
	votes, err := vote(plan, v1alpha1.MotionApprove, act)
	if err != nil {
		return err
	}
	if votes == nil {
		remember(status, v1alpha1.ApprovalEvent{Event: v1alpha1.EventVoted, By: act.User, At: metav1.NewTime(act.Time), Comment: act.Comment})
		return nil
	}
	decide(status, act, v1alpha1.ApprovalApproved, v1alpha1.EventApproved)
	if status.Votes, status.Ballots = nil, nil; len(quorums) > 0 {
		status.Votes = votes
	}
	endWithdrawnBreakGlass(plan, act.User, act.Time)
	status.ApprovedSpec, status.ApprovedGeneration = plan.Spec.DeepCopy(), latestGeneration(plan)
	status.ApprovedBy, status.ApprovedAt, status.Imported = status.DecidedBy, status.DecidedAt, false
	status.Required, status.Protected, status.ReactivatedBy = needed, needed, nil
	return nil
}

// Reject rejects the pending request. If the request is for an edit, the approved spec stays as it is.
// Otherwise Reject cancels the plan. One person's rejection is enough, whatever the quorum.
func Reject(plan *v1alpha1.ProtectionPlan, act Act) error {
	if err := checkDecider(plan, act); err != nil {
		return err
	}
	decide(&plan.Status.Approval, act, v1alpha1.ApprovalRejected, v1alpha1.EventRejected)
	if plan.Status.Approval.ApprovedSpec == nil || SpecIsEffective(plan) {
		end(plan, act, explain("Rejected", act.User, act.Comment))
	}
	syncBallots(plan, act.Time)
	return nil
}

func checkDecider(plan *v1alpha1.ProtectionPlan, act Act) error {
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
	return nil
}

func decide(status *v1alpha1.PlanApprovalStatus, act Act, state v1alpha1.ApprovalState, event v1alpha1.ApprovalEventType) {
	at := metav1.NewTime(act.Time)
	status.State, status.DecidedBy, status.DecidedAt, status.Comment = state, act.User, &at, act.Comment
	remember(status, v1alpha1.ApprovalEvent{Event: event, By: act.User, At: at, Comment: act.Comment})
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
	status.ApprovedSpec, status.ApprovedBy, status.ApprovedAt, status.Imported, status.Protected = nil, "", nil, false, false
	status.ReactivatedBy = slices.Compact(slices.Sorted(slices.Values(append(status.ReactivatedBy, act.names()...))))
	plan.Status.Phase, plan.Status.Reason = v1alpha1.PhaseScheduled, explain(Reactivated, act.User, act.Comment)
	plan.Status.TerminatedBy, plan.Status.TerminatedAt = "", nil
	plan.Status.EndedWindow, plan.Status.Selection, status.Votes = nil, nil, nil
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
		"an approved plan cannot be deleted before it ends; approvers who did not write it can end it with: "+
			`kubectl patch tplan %s -n %s --subresource=cancel --type=merge -p '{"spec":{"reason":"..."}}'`, plan.Name, plan.Namespace))
}

func explain(verb, by, comment string) string {
	if comment == "" {
		return verb + " by " + by
	}
	return verb + " by " + by + ": " + comment
}

func conflict(plan *v1alpha1.ProtectionPlan, cause string) error {
	return apierrors.NewConflict(plans, plan.Name, errors.New(cause))
}
