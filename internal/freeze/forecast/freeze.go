package forecast

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apiserver/pkg/admission"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A freeze is one spec of a plan: the approved spec, or a spec that waits for approval.
type freeze struct {
	// plan is a copy of the plan, with this spec as its approved spec.
	plan     *v1alpha1.ProtectionPlan
	schedule window.Schedule
	waits    bool
	// A scope of applications grows while a window is open, and is reset for the next window.
	// So there is one ruleset for now, one for later in the current window, and one for later windows.
	present, laterInWindow, laterWindow *ruleset
}

func (f *Forecast) freezesOf(plan *v1alpha1.ProtectionPlan, applications scope.Resolved) []*freeze {
	var freezes []*freeze
	for _, spec := range approval.Unfinished(plan, f.now) {
		waits := spec != plan.Status.Approval.ApprovedSpec
		rejected := plan.Status.Approval.State == v1alpha1.ApprovalRejected && plan.Status.Approval.Digest == approval.Digest(spec)
		if plan.DeletionTimestamp != nil || waits && (approval.SpecIsEffective(plan) || rejected) {
			continue
		}
		z := &freeze{plan: plan.DeepCopy(), waits: waits}
		z.plan.Status.Approval.ApprovedSpec = spec
		grown, afresh := z.plan.DeepCopy(), z.plan.DeepCopy()
		afresh.Status.Covered = nil
		// The errors are ignored on purpose. A schedule that cannot be parsed counts as always open, and causes an
		// error only for writes in the plan's scope. A scope that has grown too large keeps its previous objects, as it
		// does in the cluster.
		z.schedule, _ = window.Of(spec)
		_, _ = scope.Cover(grown, applications), scope.Cover(afresh, applications)
		z.laterInWindow = f.rulesetOf(scope.PolicyInput(grown))
		z.present, z.laterWindow = z.laterInWindow, z.laterInWindow
		if !z.laterInWindow.Scope.WholeNamespaces() {
			z.laterWindow = f.rulesetOf(scope.PolicyInput(afresh))
			if !waits && meta.IsStatusConditionTrue(plan.Status.Conditions, v1alpha1.ConditionActive) {
				z.present = f.rulesetOf(scope.PolicyInput(z.plan))
			}
		}
		freezes = append(freezes, z)
	}
	return freezes
}

// A ruleset compiles a plan's policies when a write first needs them.
type ruleset struct {
	policy.Plan
	policies func() ([]*policy.Compiled, error)
	// broken caches the results of brokenBy, which do not depend on the time.
	broken  map[admission.Attributes][]v1alpha1.TemplateID
	blanket *ruleset
}

func (f *Forecast) rulesetOf(plan policy.Plan) *ruleset {
	return &ruleset{Plan: plan, broken: map[admission.Attributes][]v1alpha1.TemplateID{}, policies: sync.OnceValues(func() ([]*policy.Compiled, error) {
		compiled, err := f.compiler.CompileWithoutExceptions(plan, f.now)
		if err != nil {
			return nil, fmt.Errorf("the plan %q: %w", plan.Name, err)
		}
		return compiled, nil
	})}
}

// brokenBy returns the rules that forbid a write.
func (r *ruleset) brokenBy(ctx context.Context, write admission.Attributes) ([]v1alpha1.TemplateID, error) {
	rules, known := r.broken[write]
	if known || !r.Scope.Concerns(write.GetNamespace()) {
		return rules, nil
	}
	policies, err := r.policies()
	if err != nil {
		return nil, err
	}
	for _, p := range policies {
		if _, forbidden := p.Forbids(ctx, write); forbidden && !slices.Contains(rules, p.Template()) {
			rules = append(rules, p.Template())
		}
	}
	r.broken[write] = rules
	return rules, nil
}
