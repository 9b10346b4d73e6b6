// Package verdict works out what the active plans say of a write, without sending it.
package verdict

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/approval"
	"github.com/telark/apiserver/internal/exception"
	"github.com/telark/apiserver/internal/policy"
	"github.com/telark/apiserver/internal/scope"
	"github.com/telark/apiserver/internal/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Verdict is one plan's objection to a write.
type Verdict struct {
	// Plan must not be changed.
	Plan    *v1alpha1.ProtectionPlan
	Rule    v1alpha1.TemplateID
	Message string
	// Refused is false where the plan only audits, or an exception lets the write through.
	Refused bool
	// Exception is the id of that exception.
	Exception string
}

// Judge renders and evaluates the plans, so it gives their verdict also when a policy has been tampered with.
type Judge struct {
	plans     client.Reader
	namespace string
	platform  policy.Platform
	compiled  *lru.Cache
	indexed   bool
}

// NewJudge returns a judge of the plans in a namespace.
func NewJudge(plans client.Reader, namespace string, platform policy.Platform) *Judge {
	return &Judge{plans: plans, namespace: namespace, platform: platform, compiled: lru.New(512)}
}

const namespaceIndex = "coveredNamespace"

// Index has the judge find a namespace's plans without reading them all. Its reader must be that cache.
func (j *Judge) Index(ctx context.Context, cache client.FieldIndexer) error {
	j.indexed = true
	return cache.IndexField(ctx, &v1alpha1.ProtectionPlan{}, namespaceIndex, func(obj client.Object) []string {
		if plan := obj.(*v1alpha1.ProtectionPlan); plan.Status.Approval.ApprovedSpec != nil {
			return scope.InForce(plan).Namespaces
		}
		return nil
	})
}

// Active returns the plans that have been seen in effect in a namespace. They must not be changed.
func (j *Judge) Active(ctx context.Context, namespace string) ([]v1alpha1.ProtectionPlan, error) {
	return j.covering(ctx, namespace, func(plan *v1alpha1.ProtectionPlan) bool {
		return meta.IsStatusConditionTrue(plan.Status.Conditions, v1alpha1.ConditionActive)
	})
}

// Open returns the plans whose window is open in a namespace, whether or not their policies are in place.
func (j *Judge) Open(ctx context.Context, namespace string, now time.Time) ([]v1alpha1.ProtectionPlan, error) {
	return j.covering(ctx, namespace, func(plan *v1alpha1.ProtectionPlan) bool {
		schedule, err := window.Of(plan.Status.Approval.ApprovedSpec)
		return err == nil && approval.Holds(plan, now) && schedule.Open(now)
	})
}

func (j *Judge) covering(ctx context.Context, namespace string, counts func(*v1alpha1.ProtectionPlan) bool) ([]v1alpha1.ProtectionPlan, error) {
	var list v1alpha1.ProtectionPlanList
	options := []client.ListOption{client.InNamespace(j.namespace), client.UnsafeDisableDeepCopy}
	if j.indexed {
		options = append(options, client.MatchingFields{namespaceIndex: namespace})
	}
	err := j.plans.List(ctx, &list, options...)
	var plans []v1alpha1.ProtectionPlan
	for i := range list.Items {
		if plan := &list.Items[i]; plan.Status.Approval.ApprovedSpec != nil && counts(plan) && slices.Contains(scope.InForce(plan).Namespaces, namespace) {
			plans = append(plans, *plan)
		}
	}
	return plans, err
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
				excepted := exceptionFor(&plans[i], write.GetUserInfo())
				verdicts = append(verdicts, Verdict{Plan: &plans[i], Rule: p.Template(), Message: message, Refused: p.Denies() && excepted == "", Exception: excepted})
				break
			}
		}
	}
	return verdicts, nil
}

// exceptionFor goes by what the cluster does: an exception lets writes through until the policies
// have been replaced.
func exceptionFor(plan *v1alpha1.ProtectionPlan, who user.Info) string {
	var id string
	for _, e := range plan.Status.Exceptions {
		if e.EndedAt == nil && exception.HeldBy(e, who) && (id == "" || e.AppliedAt != nil && exception.Live(e, time.Now())) {
			id = e.ID
		}
	}
	return id
}

// Superseded returns the policies that must have gone before a verdict's exception lets anyone through,
// unless that has been seen to happen.
func (j *Judge) Superseded(v Verdict) ([]string, error) {
	if !slices.ContainsFunc(v.Plan.Status.Exceptions, func(e v1alpha1.Exception) bool { return e.ID == v.Exception && e.AppliedAt == nil }) {
		return nil, nil
	}
	rendered, err := j.platform.Render(scope.InForce(v.Plan), time.Now())
	return slices.DeleteFunc(slices.Clone(v.Plan.Status.RenderedPolicies), func(name string) bool {
		return slices.ContainsFunc(rendered, func(r policy.Rendered) bool { return r.Policy.Name == name })
	}), err
}

// policiesOf leaves the exceptions out, so that a write which needs one can be told from the rest.
func (j *Judge) policiesOf(plan *v1alpha1.ProtectionPlan) ([]*policy.Compiled, error) {
	key := string(plan.UID) + plan.ResourceVersion
	if cached, ok := j.compiled.Get(key); ok {
		return cached.([]*policy.Compiled), nil
	}
	strict := scope.InForce(plan)
	strict.Exceptions = nil
	rendered, err := j.platform.Render(strict, time.Now())
	if err != nil {
		return nil, err
	}
	policies := make([]*policy.Compiled, len(rendered))
	for i := range rendered {
		// A name changes whenever its policy does, which is far less often than the plan's status.
		if cached, ok := j.compiled.Get(rendered[i].Policy.Name); ok {
			policies[i] = cached.(*policy.Compiled)
		} else if policies[i], err = policy.Compile(rendered[i]); err != nil {
			return nil, err
		}
		j.compiled.Add(rendered[i].Policy.Name, policies[i])
	}
	j.compiled.Add(key, policies)
	return policies, nil
}

// Names returns the names of the objecting plans, less those that made an exception.
func Names(verdicts []Verdict) []string {
	var names []string
	for _, v := range verdicts {
		if v.Exception == "" {
			names = append(names, v.Plan.Name)
		}
	}
	return names
}
