package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/enforcement"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An outcome is how a plan's policies stand.
type outcome struct {
	// policies are those that the plan calls for.
	policies []v1alpha1.PolicyHealth
	// retiring names those that it no longer calls for, and that may still be in effect.
	retiring []string
	repairs  []v1alpha1.Tampering
	// failure is why the policies were left as they were.
	failure error
	// shortfall is why the policies do not cover all that they should.
	shortfall error
}

func (o outcome) inEffect() bool {
	return !slices.ContainsFunc(o.policies, func(p v1alpha1.PolicyHealth) bool { return !p.Ready })
}

// enforcer makes the cluster's admission policies those that a plan calls for.
type enforcer struct {
	*enforcement.Installer
	tampering tampering
}

func (e *enforcer) converge(ctx context.Context, plan *v1alpha1.ProtectionPlan, desired []policy.Rendered) (o outcome, err error) {
	if err := e.checkUnwatched(ctx, plan, desired); err != nil {
		return o, err
	}
	for _, rendered := range desired {
		health, err := e.arm(ctx, plan, rendered)
		if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || errors.Is(err, enforcement.ErrNoOwner) {
			return outcome{failure: err, repairs: e.tampering.of(plan.Name)}, nil
		}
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
// once they are replaced, so that the freeze never blinks.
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
			err = e.Remove(ctx, name) // It is too early for a probe.
		default:
			gone, err = e.Retire(ctx, name) // The cache misses one whose label was taken off.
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
	finding, err := e.Install(ctx, rendered)
	known := slices.IndexFunc(plan.Status.HealthDetail, func(h v1alpha1.PolicyHealth) bool { return h.PolicyName == health.PolicyName })
	if known >= 0 && finding != "" {
		e.tampering.note(plan.Name, health.PolicyName, finding)
	}
	if err != nil {
		return health, fmt.Errorf("installing the policy %s: %w", health.PolicyName, err)
	}
	switch {
	case finding != "" || e.tampering.concerns(plan.Name, health.PolicyName):
		// A probe sent now is too early for a new policy, and could meet a repaired one as it was before the tampering.
	case known >= 0 && plan.Status.HealthDetail[known].Ready:
		health.Ready = true
	default:
		health.Ready, err = e.InEffect(ctx, rendered)
	}
	return health, err
}

func healthOf(rendered policy.Rendered) v1alpha1.PolicyHealth {
	health := v1alpha1.PolicyHealth{PolicyName: rendered.Policy.Name, Present: true, FailureAction: "Audit"}
	if rendered.Denies() {
		health.FailureAction = "Enforce"
	}
	if namespaces := rendered.Scope.Named(); len(namespaces) == 1 {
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
