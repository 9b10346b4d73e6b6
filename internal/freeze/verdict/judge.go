// Package verdict evaluates the active plans for a write, without sending the write to kube-apiserver.
package verdict

import (
	"context"
	"slices"
	"time"

	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Verdict is one plan's objection to a write.
type Verdict struct {
	// Plan may be shared with a cache. Do not modify it.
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
	clock     clock.PassiveClock
	compiler  *policy.Compiler
	// byVersion caches the compiled policies of each plan version. It is small, because compiled policies are large.
	byVersion *lru.Cache
}

// NewJudge returns a judge of the plans in a namespace.
func NewJudge(plans client.Reader, namespace string, platform policy.Platform, clock clock.PassiveClock) *Judge {
	return &Judge{plans: plans, namespace: namespace, clock: clock, compiler: policy.NewCompiler(platform), byVersion: lru.New(64)}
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
				excepted := exceptionFor(&plans[i], write.GetUserInfo(), j.clock.Now())
				verdicts = append(verdicts, Verdict{Plan: &plans[i], Rule: p.Template(), Message: message, Refused: p.Denies() && excepted == "", Exception: excepted})
				break
			}
		}
	}
	return verdicts, nil
}

// exceptionFor returns the ID of the exception that lets a user through, and prefers one that is live. An expired
// exception still counts until it is marked as ended, because the installed policies honor it until then.
func exceptionFor(plan *v1alpha1.ProtectionPlan, who user.Info, now time.Time) string {
	var id string
	for _, e := range plan.Status.Exceptions {
		if e.EndedAt == nil && exception.HeldBy(e, who) && (id == "" || e.AppliedAt != nil && exception.Live(e, now)) {
			id = e.ID
		}
	}
	return id
}

// Superseded returns the old policies that refuse the holder of a verdict's exception until kube-apiserver drops
// them. It returns none once the exception is marked as applied.
func (j *Judge) Superseded(v Verdict) ([]string, error) {
	if !slices.ContainsFunc(v.Plan.Status.Exceptions, func(e v1alpha1.Exception) bool { return e.ID == v.Exception && e.AppliedAt == nil }) {
		return nil, nil
	}
	rendered, err := j.compiler.Render(scope.PolicyInput(v.Plan), j.clock.Now())
	return slices.DeleteFunc(slices.Clone(v.Plan.Status.RenderedPolicies), func(name string) bool {
		return policy.Includes(rendered, name)
	}), err
}

func (j *Judge) policiesOf(plan *v1alpha1.ProtectionPlan) ([]*policy.Compiled, error) {
	version := string(plan.UID) + plan.ResourceVersion
	if known, ok := j.byVersion.Get(version); ok {
		return known.([]*policy.Compiled), nil
	}
	policies, err := j.compiler.CompileWithoutExceptions(scope.PolicyInput(plan), j.clock.Now())
	if err == nil {
		j.byVersion.Add(version, policies)
	}
	return policies, err
}

// Names returns the names of the objecting plans, except those whose exception allows the write.
func Names(verdicts []Verdict) []string {
	var names []string
	for _, v := range verdicts {
		if v.Exception == "" {
			names = append(names, v.Plan.Name)
		}
	}
	return names
}
