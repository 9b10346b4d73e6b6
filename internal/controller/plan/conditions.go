package plan

import (
	"strings"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func reportApproval(plan *v1alpha1.ProtectionPlan, now time.Time) {
	const condition = v1alpha1.ConditionApproved
	status := plan.Status.Approval
	edit := approval.HasUnexpiredEffectiveSpec(plan, now) && !approval.SpecIsEffective(plan)
	var votes string
	if ballot := approval.BallotFor(&status, v1alpha1.MotionApprove); ballot != nil {
		votes = " (" + approval.Standing(*ballot) + ")"
	}
	switch {
	case status.State == "":
		conditions.MarkTrue(plan, condition, reasonNotRequired, "The plan needs no approval")
	case status.State == v1alpha1.ApprovalApproved:
		conditions.MarkTrue(plan, condition, "Approved", "Approved by %s", approval.Approvers(status.DecidedBy, status.Votes, status.Imported))
	case status.State == v1alpha1.ApprovalRejected && edit:
		conditions.MarkFalse(plan, condition, "EditRejected", "%s rejected an edit; the earlier spec stays in force", status.DecidedBy)
	case status.State == v1alpha1.ApprovalRejected:
		conditions.MarkFalse(plan, condition, "Rejected", "Rejected by %s", status.DecidedBy)
	case !approval.Waiting(plan, now):
		conditions.MarkFalse(plan, condition, "Lapsed", "The plan ended before anyone decided")
	case edit:
		conditions.MarkFalse(plan, condition, "EditPending", "An edit by %s waits for approval%s; the earlier spec stays in force", status.RequestedBy, votes)
	case votes != "":
		conditions.MarkFalse(plan, condition, "Pending", "The request of %s waits for its quorum%s", status.RequestedBy, votes)
	default:
		conditions.MarkFalse(plan, condition, "Pending", "The request of %s waits for another person's approval", status.RequestedBy)
	}
}

func reportScope(plan *v1alpha1.ProtectionPlan, resolved scope.Resolved) {
	if len(resolved.Missing) == 0 {
		conditions.MarkTrue(plan, v1alpha1.ConditionScopeResolved, "Found", "Everything in the scope exists")
		return
	}
	reason := "PartlyFound"
	if resolved.CoversNothing() {
		reason = v1alpha1.ReasonNotFound
	}
	conditions.MarkFalse(plan, v1alpha1.ConditionScopeResolved, reason,
		"These do not exist yet, and are covered once they do: %s", strings.Join(resolved.Missing, ", "))
}

const maxReportedNamespaces = 500

// reportReach lists the namespaces of a plan for applications or with a selector. In an open window those are the ones that its
// policies match, which an application may have left.
func reportReach(plan *v1alpha1.ProtectionPlan, g goal, resolved scope.Resolved) {
	reach := resolved.Scope
	if g.armed || g.inForce() && reach.HasSelector() {
		reach = scope.PolicyInput(plan).Scope
	}
	if plan.Status.Namespaces = nil; !reach.WholeNamespaces() || reach.HasSelector() {
		named := reach.Named()
		plan.Status.Namespaces = named[:min(len(named), maxReportedNamespaces)]
	}
}

func isActive(plan *v1alpha1.ProtectionPlan) bool {
	return conditions.IsTrue(plan, v1alpha1.ConditionActive)
}

func reportActive(plan *v1alpha1.ProtectionPlan, g goal, resolved scope.Resolved, o outcome) {
	const condition = v1alpha1.ConditionActive
	replacing := isActive(plan) && len(o.retiring) > 0 && len(o.repairs) == 0
	wasFreezing := scope.Armed(plan) || conditions.GetReason(plan, condition) == v1alpha1.ReasonLifting
	switch {
	case !g.armed && wasFreezing && len(o.retiring) > 0:
		conditions.MarkFalse(plan, condition, v1alpha1.ReasonLifting, "The policies are being removed")
	case g.phase != v1alpha1.PhaseActive:
		conditions.MarkFalse(plan, condition, phaseReasons[g.phase], "%s", describe(plan, g))
	case o.leaks: // Reports and violations go by this condition, and could not tell which writes got past.
		conditions.MarkFalse(plan, condition, "Incomplete", "The policies refuse only the writes that Kyverno shows them")
	case coversNothing(resolved, o) && o.inEffect():
		conditions.MarkFalse(plan, condition, v1alpha1.ReasonNothingToCover, "Nothing in the scope exists yet")
	case coversNothing(resolved, o):
		conditions.MarkFalse(plan, condition, reasonArming, "The policies are not yet in effect")
	case o.inEffect() || replacing:
		conditions.MarkTrue(plan, condition, "InEffect", "%s", describe(plan, g))
	default:
		conditions.MarkFalse(plan, condition, reasonArming, "The policies are not yet in effect")
	}
}
