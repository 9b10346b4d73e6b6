package policy

import (
	"sync"
	"time"

	"k8s.io/utils/lru"
)

// Compiler compiles each policy once. It is safe for concurrent use.
type Compiler struct {
	Platform
	// mu keeps concurrent callers from all compiling the same new policy.
	mu sync.Mutex
	// byName caches compiled policies. The name is a safe key, because it changes whenever the policy does.
	byName *lru.Cache
}

// NewCompiler returns a compiler for the plans of a platform.
func NewCompiler(platform Platform) *Compiler {
	return &Compiler{Platform: platform, byName: lru.New(512)} // A compiled policy takes up to half a megabyte.
}

// CompileWithoutExceptions compiles a plan's policies as if it had no exceptions.
// The caller can then tell which writes are allowed only because of an exception.
func (c *Compiler) CompileWithoutExceptions(plan Plan, at time.Time) ([]*Compiled, error) {
	plan.Exceptions = nil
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

func (c *Compiler) compiled(r Rendered) (*Compiled, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if known, ok := c.byName.Get(r.Policy.Name); ok {
		return known.(*Compiled), nil
	}
	compiled, err := compile(r)
	if err == nil {
		c.byName.Add(r.Policy.Name, compiled)
	}
	return compiled, err
}
