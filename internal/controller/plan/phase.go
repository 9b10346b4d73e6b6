package plan

import (
	"cmp"
	"fmt"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// reportPhase enters or leaves the phase active only after probes show that kube-apiserver has loaded the change.
func reportPhase(plan *v1alpha1.ProtectionPlan, g goal, settled bool, failure error, now time.Time) {
	status := &plan.Status
	switch {
	case g.phase == v1alpha1.PhaseCanceled:
		return // The decision wrote the phase and its reason.
	case failure != nil:
		status.Phase, status.Reason = v1alpha1.PhaseFailed, failure.Error()
		return
	case !settled && status.Phase == v1alpha1.PhaseActive:
		return
	case !settled && g.phase == v1alpha1.PhaseActive:
		status.Phase, status.Reason = v1alpha1.PhaseScheduled, "The policies are being put in place"
		return
	}
	if g.phase == v1alpha1.PhaseActive && status.Phase != v1alpha1.PhaseActive {
		status.StartedAt, status.StartedBy = wholeSeconds(now), cmp.Or(status.Approval.ApprovedBy, g.spec.LastUpdatedBy)
	}
	if g.phase != v1alpha1.PhaseTerminated {
		status.TerminatedAt, status.TerminatedBy = nil, ""
	} else if status.TerminatedAt == nil {
		status.TerminatedAt, status.TerminatedBy = wholeSeconds(now), "system"
	}
	status.Phase, status.Reason = g.phase, describe(plan, g)
	if conditions.GetReason(plan, v1alpha1.ConditionActive) == v1alpha1.ReasonNothingToCover {
		status.Reason = "It freezes nothing, because nothing in its scope exists yet"
	}
}

func describe(plan *v1alpha1.ProtectionPlan, g goal) string {
	utc := func(t time.Time) string { return t.UTC().Format(time.RFC3339) }
	switch {
	case g.phase == v1alpha1.PhaseCanceled:
		return plan.Status.Reason
	case plan.DeletionTimestamp != nil:
		return "The plan is being deleted"
	case g.phase == v1alpha1.PhasePendingApproval:
		return "Waiting for a second person's approval"
	case g.phase == v1alpha1.PhaseScheduled:
		return "The window opens at " + utc(g.window.Start)
	case g.phase == v1alpha1.PhaseTerminated:
		return "The window closed at " + utc(g.window.End)
	case g.window.Permanent():
		return fmt.Sprintf("In %s mode until it is canceled", g.spec.Mode)
	default:
		return fmt.Sprintf("In %s mode until %s", g.spec.Mode, utc(g.window.End))
	}
}
