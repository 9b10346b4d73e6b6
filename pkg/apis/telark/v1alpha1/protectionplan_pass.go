package v1alpha1

import "slices"

// Pass says why a plan let a write through that it forbids. Such a write is not against the plan.
type Pass struct {
	// Plan is the plan's name.
	Plan string `json:"plan"`
	// Authority is "exemption", "exception" with the exception's id, or "allow" with an entry of the plan's spec.allow.
	Authority string `json:"authority"`
}

// ForbiddenWrite says that a plan forbids a user's write.
type ForbiddenWrite struct {
	// User is who wrote, or "unknown".
	User string `json:"user"`
	// Plan is the plan's name.
	Plan string `json:"plan"`
	// Authority is that of a pass. Without one, the write is against the plan.
	// +optional
	Authority string `json:"authority,omitempty"`
}

// AuthoritiesIn returns the authorities by which a plan let writes through.
func AuthoritiesIn(passes []Pass, plan string) (authorities []string) {
	for _, pass := range passes {
		if pass.Plan == plan {
			authorities = append(authorities, pass.Authority)
		}
	}
	return authorities
}

// Against returns the plans that forbid the rollback, and that nothing of their own let it pass.
func (r *RollbackRecord) Against() []string {
	return slices.DeleteFunc(slices.Clone(r.ContradictsPlans), func(plan string) bool { return AuthoritiesIn(r.Passes, plan) != nil })
}
