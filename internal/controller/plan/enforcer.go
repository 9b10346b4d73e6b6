package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/enforcement"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An outcome is the state of a plan's admission policies after a reconciliation.
type outcome struct {
	// policies are those that the plan needs.
	policies []v1alpha1.PolicyHealth
	// retiring names those that it no longer needs, and that may still be in effect.
	retiring []string
	repairs  []v1alpha1.Tampering
	// unwatchedSince is set if a repair is of something that happened while there was no leader. It is when that time began.
	unwatchedSince time.Time
	// failure is why the policies were left as they were.
	failure error
	// lapsed is true if, despite the failure, it is known that some of them are no longer in effect.
	lapsed bool
	// leaks is true if the engine would let some of what they refuse through.
	leaks bool
	// shortfall is why the policies do not cover all that they should.
	shortfall error
}

func (o outcome) inEffect() bool {
	return !slices.ContainsFunc(o.policies, func(p v1alpha1.PolicyHealth) bool { return !p.Ready })
}

// enforcer installs, repairs and removes a plan's admission policies.
type enforcer struct {
	*enforcement.Installer
	tampering tampering
}

func (e *enforcer) converge(ctx context.Context, plan *v1alpha1.ProtectionPlan, desired []policy.Rendered) (outcome, error) {
	o, err := e.replace(ctx, plan, desired)
	if enforcement.NeedsAttention(err) {
		return e.leaveAsTheyAre(ctx, plan, err), nil
	}
	return o, err
}

// leaveAsTheyAre finds out whether a plan that cannot get its policies still has the earlier ones.
func (e *enforcer) leaveAsTheyAre(ctx context.Context, plan *v1alpha1.ProtectionPlan, failure error) outcome {
	lapsed := isActive(plan) && slices.ContainsFunc(plan.Status.HealthDetail, func(was v1alpha1.PolicyHealth) bool {
		gone, _ := e.Gone(ctx, was.PolicyName) // Without an answer, what is known stands.
		return was.Ready && gone
	})
	return outcome{failure: failure, lapsed: lapsed, repairs: e.tampering.of(plan.Name)}
}

func (e *enforcer) replace(ctx context.Context, plan *v1alpha1.ProtectionPlan, desired []policy.Rendered) (o outcome, err error) {
	if err := e.checkUnwatched(ctx, plan, desired); err != nil {
		return o, err
	}
	for _, rendered := range desired {
		health, err := e.arm(ctx, plan, rendered)
		if err != nil {
			return o, err
		}
		o.policies = append(o.policies, health)
	}
	e.tampering.watched.Store(plan.Name, true)
	o.repairs = e.tampering.of(plan.Name)
	o.retiring, err = e.retire(ctx, plan, desired, o.inEffect())
	return o, err
}

// retire returns the policies that are no longer desired and may still be in effect. It removes them only
// once their replacements are in effect, so that the freeze has no gap.
func (e *enforcer) retire(ctx context.Context, plan *v1alpha1.ProtectionPlan, desired []policy.Rendered, replaced bool) (retiring []string, _ error) {
	existing, err := e.Installed(ctx, client.MatchingLabels{policy.PlanLabel: plan.Name})
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(existing, plan.Status.RenderedPolicies)))) {
		gone := false
		switch {
		case policy.Includes(desired, name):
			continue
		case !replaced:
		case slices.Contains(existing, name):
			err = e.Remove(ctx, name) // A later reconciliation probes it, when kube-apiserver may have dropped it.
		default:
			gone, err = e.Retire(ctx, name) // Delete it anyway: the cache misses a policy whose label was removed.
		}
		if err != nil {
			return nil, err
		}
		if !gone {
			retiring = append(retiring, name)
		}
	}
	return retiring, nil
}

// arm installs or repairs one policy, and probes it until it has been seen in effect.
func (e *enforcer) arm(ctx context.Context, plan *v1alpha1.ProtectionPlan, rendered policy.Rendered) (v1alpha1.PolicyHealth, error) {
	health := healthOf(rendered)
	known := slices.IndexFunc(plan.Status.HealthDetail, func(h v1alpha1.PolicyHealth) bool {
		return h.Present && h.PolicyName == health.PolicyName
	})
	if known < 0 {
		// A name comes back when a plan does, as at the end of an exception.
		if lingers, err := e.Lingers(ctx, health.PolicyName); lingers || err != nil {
			health.Present = false
			return health, err
		}
	}
	finding, err := e.Install(ctx, rendered)
	if known >= 0 && finding != "" {
		e.tampering.note(plan.Name, health.PolicyName, finding)
	}
	if err != nil {
		return health, fmt.Errorf("installing the policy %s: %w", health.PolicyName, err)
	}
	switch {
	case finding != "" || e.tampering.concerns(plan.Name, health.PolicyName):
		// Do not probe yet. kube-apiserver has not loaded a new policy, and may still apply the version of a
		// repaired one from before the tampering.
	case known < 0 || !plan.Status.HealthDetail[known].Ready:
		health.Ready, err = e.InEffect(ctx, rendered)
	case e.ProbeInterval() == 0:
		health.Ready = true
	default:
		if health.Ready, err = e.InEffect(ctx, rendered); err == nil && !health.Ready {
			e.tampering.note(plan.Name, health.PolicyName, "the engine had stopped applying it")
		}
	}
	return health, err
}

func healthOf(rendered policy.Rendered) v1alpha1.PolicyHealth {
	health := v1alpha1.PolicyHealth{PolicyName: rendered.Policy.Name, Purpose: rendered.Purpose, Present: true, FailureAction: "Audit"}
	if rendered.Denies() {
		health.FailureAction = "Enforce"
	}
	if namespaces := rendered.Scope.Named(); len(namespaces) == 1 && !rendered.Scope.HasSelector() {
		health.Namespace = namespaces[0]
	}
	return health
}

// removeAll cleans up after a deleted plan, which is why plans need no finalizer.
func (e *enforcer) removeAll(ctx context.Context, plan string) error {
	e.tampering.forget(plan)
	names, err := e.Installed(ctx, client.MatchingLabels{policy.PlanLabel: plan})
	for _, name := range names {
		err = errors.Join(err, e.Remove(ctx, name))
	}
	return err
}
