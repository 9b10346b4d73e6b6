package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// patience is how long a policy may take to come into effect, or to go, before the plan stalls.
	patience     = 30 * time.Second
	maxTampering = 20
)

// reportPolicies writes the policies' health. It returns whether they are as the plan needs, or why they cannot be.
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
		return false, fmt.Errorf("the cluster has not loaded the plan's policies in %s; "+
			"is kube-apiserver's ValidatingAdmissionPolicy plugin on or, if that is the engine, is Kyverno running?", patience)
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
