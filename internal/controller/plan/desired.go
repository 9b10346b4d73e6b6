package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// enforce returns an error only where trying again may help; other failures are part of the outcome.
func (r *reconciler) enforce(ctx context.Context, plan *v1alpha1.ProtectionPlan, goal goal, resolved scope.Resolved, now time.Time) (outcome, error) {
	if goal.err != nil {
		return outcome{failure: goal.err}, nil
	}
	if end := plan.Status.Window.EndAt; end != nil && !now.Before(end.Time) {
		scope.ReleaseDeparted(plan)
	}
	if !goal.armed && isActive(plan) {
		return r.lift(ctx, plan, goal)
	}
	render := r.Platform.Render
	if !goal.armed {
		plan.Status.Covered, render = nil, r.Platform.RenderScheduled
	}
	if !goal.inForce() {
		return r.enforcer.converge(ctx, plan, nil)
	}
	// If the scope is too large, render the part that was already covered. Otherwise the old policies would stay,
	// and an exception in them would never expire.
	tooLarge := followSelector(plan, resolved)
	if goal.armed || conditions.IsTrue(plan, v1alpha1.ConditionClockRunning) {
		tooLarge = cmp.Or(tooLarge, scope.Cover(plan, resolved))
	}
	desired, err := render(scope.PolicyInput(plan), now)
	if err != nil {
		return outcome{failure: err}, nil
	}
	o, err := r.install(ctx, plan, desired, now)
	o.shortfall = cmp.Or(tooLarge, o.shortfall)
	return o, err
}

// install gives a plan what the engine can enforce, even if that is not all. But it never trades the other engine's
// policies for weaker ones.
func (r *reconciler) install(ctx context.Context, plan *v1alpha1.ProtectionPlan, desired []policy.Rendered, now time.Time) (outcome, error) {
	shortfall, err := r.Policies.Shortfall(ctx, desired, now)
	if err != nil {
		return outcome{}, err
	}
	if shortfall != nil {
		if changing, err := r.Policies.ChangingEngine(ctx, client.MatchingLabels{policy.PlanLabel: plan.Name}); err != nil {
			return outcome{}, err
		} else if changing {
			return r.enforcer.leaveAsTheyAre(ctx, plan, fmt.Errorf("it keeps its native policies, because %w", shortfall)), nil
		}
	}
	o, err := r.enforcer.converge(ctx, plan, desired)
	o.shortfall, o.leaks = shortfall, shortfall != nil
	return o, err
}

// lift only marks a window's policies as retiring, because Active must be false before the first of them goes.
func (r *reconciler) lift(ctx context.Context, plan *v1alpha1.ProtectionPlan, goal goal) (outcome, error) {
	err := r.enforcer.checkUnwatched(ctx, plan, nil)
	o := outcome{retiring: slices.Clone(plan.Status.RenderedPolicies), repairs: r.enforcer.tampering.of(plan.Name)}
	for _, health := range plan.Status.HealthDetail {
		if health.Purpose == v1alpha1.PurposeLabels && goal.inForce() {
			o.policies = append(o.policies, health)
			o.retiring = slices.DeleteFunc(o.retiring, func(name string) bool { return name == health.PolicyName })
		}
	}
	return o, err
}

// followSelector leaves the selection alone while policies load. They name its namespaces, so a burst of new ones would
// otherwise replace them faster than kube-apiserver compiles them. The selector covers those namespaces meanwhile.
func followSelector(plan *v1alpha1.ProtectionPlan, resolved scope.Resolved) error {
	known, found := plan.Status.Selection, resolved.Selection
	loading := conditions.GetReason(plan, v1alpha1.ConditionPoliciesHealthy) == meta.ProgressingReason
	if loading && known != nil && found != nil && known.Selector == found.Selector {
		return nil
	}
	return scope.Select(plan, resolved)
}
