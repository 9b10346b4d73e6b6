// Package verdict works out what the active plans say of a write, without sending it.
package verdict

import (
	"context"
	"slices"
	"time"

	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scope"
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
	indexed   bool
	compiler  *policy.Compiler
	// byVersion spares each write the rendering of its plans. It is small, since it keeps their policies alive.
	byVersion *lru.Cache
}

// NewJudge returns a judge of the plans in a namespace.
func NewJudge(plans client.Reader, namespace string, platform policy.Platform) *Judge {
	return &Judge{plans: plans, namespace: namespace, compiler: policy.NewCompiler(platform), byVersion: lru.New(64)}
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
	rendered, err := j.compiler.Render(scope.PolicyInput(v.Plan), time.Now())
	return slices.DeleteFunc(slices.Clone(v.Plan.Status.RenderedPolicies), func(name string) bool {
		return policy.Includes(rendered, name)
	}), err
}

func (j *Judge) policiesOf(plan *v1alpha1.ProtectionPlan) ([]*policy.Compiled, error) {
	version := string(plan.UID) + plan.ResourceVersion
	if known, ok := j.byVersion.Get(version); ok {
		return known.([]*policy.Compiled), nil
	}
	policies, err := j.compiler.CompileWithoutExceptions(scope.PolicyInput(plan), time.Now())
	if err == nil {
		j.byVersion.Add(version, policies)
	}
	return policies, err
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
