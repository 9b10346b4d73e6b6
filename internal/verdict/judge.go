// Package verdict works out what the active plans say of a write, without sending it.
package verdict

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/policy"
	"github.com/telark/apiserver/internal/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Verdict is one plan's objection to a write.
type Verdict struct {
	// Plan must not be changed.
	Plan    *v1alpha1.ProtectionPlan
	Message string
	// Refused is false where the plan only audits.
	Refused bool
}

// Judge renders and evaluates the plans, so it gives their verdict also when a policy has been tampered with.
type Judge struct {
	plans     client.Reader
	namespace string
	platform  policy.Platform
	compiled  *lru.Cache
}

// NewJudge returns a judge of the plans in a namespace.
func NewJudge(plans client.Reader, namespace string, platform policy.Platform) *Judge {
	return &Judge{plans: plans, namespace: namespace, platform: platform, compiled: lru.New(256)}
}

// Active returns the plans that are in effect in a namespace. They must not be changed.
func (j *Judge) Active(ctx context.Context, namespace string) ([]v1alpha1.ProtectionPlan, error) {
	var list v1alpha1.ProtectionPlanList
	err := j.plans.List(ctx, &list, client.InNamespace(j.namespace), client.UnsafeDisableDeepCopy)
	return slices.DeleteFunc(list.Items, func(plan v1alpha1.ProtectionPlan) bool {
		return !meta.IsStatusConditionTrue(plan.Status.Conditions, v1alpha1.ConditionActive) || plan.Status.Approval.ApprovedSpec == nil ||
			!slices.Contains(scope.InForce(&plan).Namespaces, namespace)
	}), err
}

// Judge returns the objections of the plans, at most one of each.
func (j *Judge) Judge(ctx context.Context, plans []v1alpha1.ProtectionPlan, write admission.Attributes) ([]Verdict, error) {
	var verdicts []Verdict
	for i := range plans {
		policies, err := j.policiesOf(&plans[i])
		if err != nil {
			return nil, err
		}
		for _, p := range policies {
			if message, forbidden := p.Forbids(ctx, write); forbidden {
				verdicts = append(verdicts, Verdict{Plan: &plans[i], Message: message, Refused: p.Denies()})
				break
			}
		}
	}
	return verdicts, nil
}

func (j *Judge) policiesOf(plan *v1alpha1.ProtectionPlan) ([]*policy.Compiled, error) {
	key := string(plan.UID) + plan.ResourceVersion
	if cached, ok := j.compiled.Get(key); ok {
		return cached.([]*policy.Compiled), nil
	}
	rendered, err := j.platform.Render(scope.InForce(plan))
	if err != nil {
		return nil, err
	}
	policies := make([]*policy.Compiled, len(rendered))
	for i := range rendered {
		if policies[i], err = policy.Compile(rendered[i]); err != nil {
			return nil, err
		}
	}
	j.compiled.Add(key, policies)
	return policies, nil
}

// Names returns the names of the objecting plans.
func Names(verdicts []Verdict) []string {
	var names []string
	for _, v := range verdicts {
		names = append(names, v.Plan.Name)
	}
	return names
}
