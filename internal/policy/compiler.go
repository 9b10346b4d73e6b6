package policy

import (
	"time"

	"k8s.io/utils/lru"
)

// Compiler compiles each policy once. It is safe for concurrent use.
type Compiler struct {
	Platform
	// byName works because a policy's name changes whenever the policy does.
	byName *lru.Cache
}

// NewCompiler returns a compiler for the plans of a platform.
func NewCompiler(platform Platform) *Compiler {
	return &Compiler{Platform: platform, byName: lru.New(512)}
}

// Strict returns a plan's policies without its exceptions, so that a write which needs one can be told from the rest.
func (c *Compiler) Strict(plan Plan, at time.Time) ([]*Compiled, error) {
	plan.Exceptions = nil
	rendered, err := c.Render(plan, at)
	if err != nil {
		return nil, err
	}
	policies := make([]*Compiled, len(rendered))
	for i, r := range rendered {
		if known, ok := c.byName.Get(r.Policy.Name); ok {
			policies[i] = known.(*Compiled)
			continue
		}
		if policies[i], err = compile(r); err != nil {
			return nil, err
		}
		c.byName.Add(r.Policy.Name, policies[i])
	}
	return policies, nil
}
