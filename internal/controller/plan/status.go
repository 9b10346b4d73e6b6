package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/approval"
	"github.com/telark/apiserver/internal/evidence"
	"github.com/telark/apiserver/internal/exception"
	"github.com/telark/apiserver/internal/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	probeInterval = 50 * time.Millisecond
	// patience is how long a policy may take to come into effect, or to go, before the plan stalls.
	patience      = 30 * time.Second
	retryInterval = 5 * time.Second
	maxTampering  = 20
	maxPeriods    = 20
)

// report writes the goal and the outcome into the plan's status, and returns when to look again.
func report(plan *v1alpha1.ProtectionPlan, g goal, resolved scope.Resolved, o outcome, now time.Time) time.Time {
	plan.Status.ObservedGeneration = plan.Generation
	reportWindow(plan, g, now)
	reportApproval(plan, now)
	reportScope(plan, resolved)
	if o.failure == nil {
		reportActive(plan, g, o)
		reportEnforced(plan, now)
		exception.Stamp(plan.Status.Exceptions, now, o.inEffect(), len(o.retiring) == 0)
	}
	settled, failure := reportPolicies(plan, o, now)
	if settled {
		failure = o.shortfall
	}
	reportPhase(plan, g, settled, failure, now)

	switch {
	case failure != nil:
		conditions.MarkStalled(plan, meta.FailedReason, "%s", failure)
		conditions.MarkFalse(plan, meta.ReadyCondition, meta.FailedReason, "%s", failure)
		return earliest(g.next, now.Add(retryInterval))
	case !settled:
		conditions.Delete(plan, meta.StalledCondition)
		conditions.MarkFalse(plan, meta.ReadyCondition, meta.ProgressingReason, "Waiting for kube-apiserver to load the change")
		return now.Add(probeInterval)
	default:
		conditions.Delete(plan, meta.StalledCondition)
		conditions.MarkTrue(plan, meta.ReadyCondition, phaseReasons[plan.Status.Phase], "%s", plan.Status.Reason)
		return g.next
	}
}

var phaseReasons = map[v1alpha1.PlanPhase]string{
	v1alpha1.PhasePendingApproval: "PendingApproval",
	v1alpha1.PhaseScheduled:       "Scheduled",
	v1alpha1.PhaseActive:          "Active",
	v1alpha1.PhaseTerminated:      "Terminated",
	v1alpha1.PhaseCanceled:        "Canceled",
}

func earliest(optional, other time.Time) time.Time {
	if !optional.IsZero() && optional.Before(other) {
		return optional
	}
	return other
}

func reportWindow(plan *v1alpha1.ProtectionPlan, g goal, now time.Time) {
	before := plan.Status.Window
	plan.Status.Mode, plan.Status.Window = g.spec.Mode, v1alpha1.PlanWindow{}
	if g.err == nil {
		plan.Status.Window.Summary = g.window.String()
	}
	if !g.window.Start.IsZero() {
		plan.Status.Window.StartAt = wholeSeconds(g.window.Start)
	}
	if !g.window.Permanent() {
		plan.Status.Window.EndAt = wholeSeconds(g.window.End)
	}
	// An edit that moves the start of an open window must not part it from its evidence.
	unbroken := isActive(plan) && g.phase == v1alpha1.PhaseActive && (before.EndAt == nil || before.EndAt.After(now))
	if unbroken || before.StartAt.Equal(plan.Status.Window.StartAt) {
		plan.Status.Window.ReportID = before.ReportID
	}
	plan.Status.Window.ReportID = evidence.For(plan).Window.ID
}

// wholeSeconds is a time as a status stores it; any finer and the status would never compare equal.
func wholeSeconds(t time.Time) *metav1.Time { return new(metav1.NewTime(t).Rfc3339Copy()) }

func reportApproval(plan *v1alpha1.ProtectionPlan, now time.Time) {
	const condition = v1alpha1.ConditionApproved
	status := plan.Status.Approval
	edit := approval.Holds(plan, now) && !approval.InForce(plan)
	switch {
	case status.State == "":
		conditions.MarkTrue(plan, condition, reasonNotRequired, "The plan needs no approval")
	case status.State == v1alpha1.ApprovalApproved:
		conditions.MarkTrue(plan, condition, "Approved", "Approved by %s", status.DecidedBy)
	case status.State == v1alpha1.ApprovalRejected && edit:
		conditions.MarkFalse(plan, condition, "EditRejected", "%s rejected an edit; the earlier spec stays in force", status.DecidedBy)
	case status.State == v1alpha1.ApprovalRejected:
		conditions.MarkFalse(plan, condition, "Rejected", "Rejected by %s", status.DecidedBy)
	case !approval.Waiting(plan, now):
		conditions.MarkFalse(plan, condition, "Lapsed", "The plan ended before anyone decided")
	case edit:
		conditions.MarkFalse(plan, condition, "EditPending", "An edit by %s waits for approval; the earlier spec stays in force", status.RequestedBy)
	default:
		conditions.MarkFalse(plan, condition, "Pending", "The request of %s waits for another person's approval", status.RequestedBy)
	}
}

func reportScope(plan *v1alpha1.ProtectionPlan, resolved scope.Resolved) {
	if len(resolved.Missing) == 0 {
		conditions.MarkTrue(plan, v1alpha1.ConditionScopeResolved, "Found", "Everything in the scope exists")
		return
	}
	conditions.MarkFalse(plan, v1alpha1.ConditionScopeResolved, "NotFound",
		"These do not exist yet, and are covered once they do: %s", strings.Join(resolved.Missing, ", "))
}

func isActive(plan *v1alpha1.ProtectionPlan) bool {
	return conditions.IsTrue(plan, v1alpha1.ConditionActive)
}

func reportActive(plan *v1alpha1.ProtectionPlan, g goal, o outcome) {
	const condition = v1alpha1.ConditionActive
	replacing := isActive(plan) && len(o.retiring) > 0 && len(o.repairs) == 0
	switch {
	case !g.armed && len(o.retiring) > 0:
		conditions.MarkFalse(plan, condition, reasonLifting, "The policies are being removed")
	case g.phase != v1alpha1.PhaseActive:
		conditions.MarkFalse(plan, condition, phaseReasons[g.phase], "%s", describe(plan, g))
	case len(o.policies) == 0:
		conditions.MarkFalse(plan, condition, "NothingToCover", "Nothing in the scope exists yet")
	case o.inEffect() || replacing:
		conditions.MarkTrue(plan, condition, "InEffect", "%s", describe(plan, g))
	default:
		conditions.MarkFalse(plan, condition, reasonArming, "The policies are not yet in effect")
	}
}

// reportEnforced keeps the history of the condition Active.
func reportEnforced(plan *v1alpha1.ProtectionPlan, now time.Time) {
	periods := plan.Status.Enforced
	last := len(periods) - 1
	switch open := last >= 0 && periods[last].Until == nil; {
	case open && !isActive(plan):
		periods[last].Until = wholeSeconds(now)
	case !open && isActive(plan):
		plan.Status.Enforced = append(periods[max(0, len(periods)+1-maxPeriods):], v1alpha1.Period{From: *wholeSeconds(now)})
	}
}

// reportPolicies returns whether the cluster has caught up with the plan, or why it will not.
func reportPolicies(plan *v1alpha1.ProtectionPlan, o outcome, now time.Time) (settled bool, failure error) {
	const condition = v1alpha1.ConditionPoliciesHealthy
	status := &plan.Status
	status.Tampering = append(status.Tampering, o.repairs...)
	status.Tampering = status.Tampering[max(0, len(status.Tampering)-maxTampering):]
	if o.failure != nil {
		setHealth(status, v1alpha1.PlanHealthDegraded, now)
		conditions.MarkFalse(plan, condition, meta.FailedReason, "%s", o.failure)
		return false, o.failure
	}
	status.HealthDetail, status.RenderedPolicies = o.policies, nil
	for _, p := range o.policies {
		status.RenderedPolicies = append(status.RenderedPolicies, p.PolicyName)
	}
	status.RenderedPolicies = slices.Concat(status.RenderedPolicies, o.retiring)

	if o.inEffect() && len(o.retiring) == 0 {
		if len(o.policies) == 0 {
			setHealth(status, v1alpha1.PlanHealthUnknown, now)
			conditions.MarkTrue(plan, condition, "NoPolicies", "The plan calls for no policies now")
		} else {
			setHealth(status, v1alpha1.PlanHealthHealthy, now)
			conditions.MarkTrue(plan, condition, "InEffect", "The policies are as rendered, and in effect")
		}
		return true, nil
	}
	conditions.MarkFalse(plan, condition, meta.ProgressingReason, "A probe does not yet show the policies as rendered")
	switch {
	case now.Sub(conditions.GetLastTransitionTime(plan, condition).Time) > patience:
		setHealth(status, v1alpha1.PlanHealthDegraded, now)
		return false, fmt.Errorf("kube-apiserver has not loaded the plan's policies in %s; is its ValidatingAdmissionPolicy plugin on?", patience)
	case len(o.repairs) > 0:
		setHealth(status, v1alpha1.PlanHealthDrifted, now)
	default:
		setHealth(status, cmp.Or(status.Health, v1alpha1.PlanHealthUnknown), now)
	}
	return false, nil
}

func setHealth(status *v1alpha1.ProtectionPlanStatus, health v1alpha1.PlanHealth, now time.Time) {
	if status.Health != health {
		status.Health, status.HealthCheckedAt = health, wholeSeconds(now)
	}
}
