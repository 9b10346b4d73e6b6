package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/enforcement"
	"github.com/telark/apiserver/internal/policy"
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

	mu sync.Mutex
	// unrecorded holds each plan's repairs until a status write succeeds: they cannot be seen twice.
	unrecorded map[string][]v1alpha1.Tampering
	// watched holds the plans that this leader has looked at.
	watched sync.Map
}

func newEnforcer(mgr ctrl.Manager, owner string) (*enforcer, error) {
	installer, err := enforcement.NewInstaller(mgr, owner)
	return &enforcer{Installer: installer, unrecorded: map[string][]v1alpha1.Tampering{}}, err
}

func (e *enforcer) converge(ctx context.Context, plan *v1alpha1.ProtectionPlan, desired []policy.Rendered) (outcome, error) {
	var o outcome
	if err := e.checkUnwatched(ctx, plan, desired); err != nil {
		return o, err
	}
	for _, rendered := range desired {
		health, err := e.arm(ctx, plan, rendered)
		if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || errors.Is(err, enforcement.ErrNoOwner) {
			return outcome{failure: err, repairs: e.repairsOf(plan.Name)}, nil
		}
		if err != nil {
			return o, err
		}
		o.policies = append(o.policies, health)
	}
	e.watched.Store(plan.Name, true)
	o.repairs = e.repairsOf(plan.Name)

	existing, err := e.Installed(ctx, client.MatchingLabels{policy.PlanLabel: plan.Name})
	if err != nil {
		return o, err
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(existing, plan.Status.RenderedPolicies...)))) {
		if slices.ContainsFunc(desired, func(r policy.Rendered) bool { return r.Policy.Name == name }) {
			continue
		}
		gone := false
		if o.inEffect() { // A replacement bites before the original goes.
			if slices.Contains(existing, name) {
				err = e.Remove(ctx, name)
			} else {
				gone, err = e.Retire(ctx, name)
			}
			if err != nil {
				return o, err
			}
		}
		if !gone {
			o.retiring = append(o.retiring, name)
		}
	}
	return o, nil
}

const whileUnwatched = " while no controller was watching, and may have been out of effect for that long"

// checkUnwatched finds tampering with the policies that a new leader has no reason to repair.
func (e *enforcer) checkUnwatched(ctx context.Context, plan *v1alpha1.ProtectionPlan, desired []policy.Rendered) error {
	if _, watched := e.watched.Load(plan.Name); watched || !isActive(plan) {
		return nil
	}
	for _, was := range plan.Status.HealthDetail {
		if !was.Ready || slices.ContainsFunc(desired, func(r policy.Rendered) bool { return r.Policy.Name == was.PolicyName }) ||
			slices.ContainsFunc(e.repairsOf(plan.Name), func(t v1alpha1.Tampering) bool { return t.PolicyName == was.PolicyName }) {
			continue
		}
		if gone, err := e.Gone(ctx, was.PolicyName); err != nil {
			return err
		} else if gone {
			e.noteRepair(plan.Name, v1alpha1.Tampering{PolicyName: was.PolicyName, Finding: "it was taken away" + whileUnwatched, RepairedAt: metav1.Now()})
		}
	}
	return nil
}

// arm installs or repairs one policy, and probes it until it has been seen in effect.
func (e *enforcer) arm(ctx context.Context, plan *v1alpha1.ProtectionPlan, rendered policy.Rendered) (v1alpha1.PolicyHealth, error) {
	health := healthOf(rendered)
	finding, err := e.Install(ctx, rendered)
	known := slices.IndexFunc(plan.Status.HealthDetail, func(h v1alpha1.PolicyHealth) bool { return h.PolicyName == health.PolicyName })
	if known >= 0 && finding != "" {
		if _, ok := e.watched.Load(plan.Name); !ok {
			finding += whileUnwatched
		}
		e.noteRepair(plan.Name, v1alpha1.Tampering{PolicyName: health.PolicyName, Finding: finding, RepairedAt: metav1.Now()})
	}
	if err != nil {
		return health, fmt.Errorf("installing the policy %s: %w", health.PolicyName, err)
	}
	repaired := slices.ContainsFunc(e.repairsOf(plan.Name), func(t v1alpha1.Tampering) bool { return t.PolicyName == health.PolicyName })
	switch {
	case repaired || finding != "":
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
	if namespaces := rendered.Namespaces(); len(namespaces) == 1 {
		health.Namespace = namespaces[0]
	}
	return health
}

// removeAll cleans up after a deleted plan, which is why plans need no finalizer.
func (e *enforcer) removeAll(ctx context.Context, plan string) error {
	e.repairsRecorded(plan)
	e.watched.Delete(plan)
	names, err := e.Installed(ctx, client.MatchingLabels{policy.PlanLabel: plan})
	for _, name := range names {
		err = errors.Join(err, e.Remove(ctx, name))
	}
	return err
}

func (e *enforcer) noteRepair(plan string, repair v1alpha1.Tampering) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.unrecorded[plan] = append(e.unrecorded[plan], repair)
}

func (e *enforcer) repairsOf(plan string) []v1alpha1.Tampering {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.unrecorded[plan])
}

func (e *enforcer) repairsRecorded(plan string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	delete(e.unrecorded, plan)
}
