package policy

import (
	"context"
	"slices"
	"sync"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/admission/plugin/policy/validating"
	"k8s.io/utils/lru"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Compiler compiles each policy once. It is safe for concurrent use.
type Compiler struct {
	Platform
	// compiling keeps concurrent callers from all compiling the same new policy. A cached policy does not wait for it.
	compiling sync.Mutex
	// byName caches compiled policies. The name is a safe key, because it changes whenever the policy does.
	byName *lru.Cache
}

// NewCompiler returns a compiler for the plans of a platform.
func NewCompiler(platform Platform) *Compiler {
	return &Compiler{Platform: platform, byName: lru.New(512)} // A compiled policy takes up to half a megabyte.
}

// CompileWithoutExceptions compiles a plan's policies as if it had no exceptions and allowed no repairs.
// The caller can then tell, with Repair and Reaches, which writes go through only because of those.
func (c *Compiler) CompileWithoutExceptions(plan Plan, at time.Time) ([]*Compiled, error) {
	spec := *plan.Spec
	spec.Allow = nil
	plan.Spec, plan.Exceptions, plan.Clocked = &spec, nil, false
	rendered, err := c.Render(plan, at)
	if err != nil {
		return nil, err
	}
	policies := make([]*Compiled, len(rendered))
	for i, r := range rendered {
		if policies[i], err = c.compiled(r); err != nil {
			return nil, err
		}
	}
	return policies, nil
}

// Exempts reports whether a spec's own exemptions name the writer.
func (c *Compiler) Exempts(ctx context.Context, spec *v1alpha1.ProtectionPlanSpec, write admission.Attributes) (bool, error) {
	for _, listed := range listedIn(spec.Exemptions) {
		if met, err := c.meets(ctx, pass{when: listed}, write); met || err != nil {
			return met, err
		}
	}
	return false, nil
}

// Repair returns the entry of a spec's allow that lets a write through, or "".
func (c *Compiler) Repair(ctx context.Context, spec *v1alpha1.ProtectionPlanSpec, write admission.Attributes) (v1alpha1.Repair, error) {
	for _, repair := range repairs {
		if !spec.Allows(repair.name) {
			continue
		}
		if met, err := c.meets(ctx, pass{when: repair.match}, write); met || err != nil {
			return repair.name, err
		}
	}
	return "", nil
}

// Reaches returns those of the exceptions that the writer holds, and whose limits include the write.
func (c *Compiler) Reaches(ctx context.Context, exceptions []v1alpha1.Exception, write admission.Attributes) ([]v1alpha1.Exception, error) {
	var reaching []v1alpha1.Exception
	for _, e := range exceptions {
		if e.EndedAt != nil || !exception.HeldBy(e, write.GetUserInfo()) {
			continue
		}
		if met, err := c.meets(ctx, reachOf(e), write); err != nil {
			return nil, err
		} else if met {
			reaching = append(reaching, e)
		}
	}
	return reaching, nil
}

// meets evaluates a pass on its own, as a policy that refuses the writes which meet it.
func (c *Compiler) meets(ctx context.Context, p pass, write admission.Attributes) (bool, error) {
	const met = "met"
	compiled, err := c.compiled(draft{
		coverage: coverage{variables: append(slices.Clip(p.needs), admissionv1.Variable{Name: "covered", Expression: "true"})},
		template: template{forbidden: p.when}, excluded: "false", message: met,
	}.render(c.Engine))
	if err != nil {
		return false, err
	}
	message, _ := compiled.evaluate(ctx, write, nil, nil)
	return message == met, nil
}

func (c *Compiler) compiled(r Rendered) (*Compiled, error) {
	if known, ok := c.cached(r); ok {
		return known, nil
	}
	c.compiling.Lock()
	defer c.compiling.Unlock()
	if known, ok := c.cached(r); ok {
		return known, nil
	}
	compiled, err := compile(r)
	if err == nil {
		c.byName.Add(r.Policy.Name, compiled.validator)
	}
	return compiled, err
}

func (c *Compiler) cached(r Rendered) (*Compiled, bool) {
	known, ok := c.byName.Get(r.Policy.Name)
	if !ok {
		return nil, false
	}
	return &Compiled{Rendered: r, validator: known.(validating.Validator)}, true
}
