package planner

import (
	"reflect"
	"slices"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ChangesRBAC reports whether the step would create, update or delete a Role or a RoleBinding.
func (s Step) ChangesRBAC() bool {
	kind, _ := inventory.KindNamed(s.Ref.Kind)
	return kind.IsRBAC() && s.Changes()
}

// Rebinds reports whether the step would point a RoleBinding at another role. Kubernetes refuses that.
func (s Step) Rebinds() bool {
	return s.Ref.Kind == inventory.RoleBinding && s.Action == v1alpha1.ActionUpdate &&
		!reflect.DeepEqual(s.Current.Object["roleRef"], s.Target.Object["roleRef"])
}

// Withhold leaves the step's object as it is, for the given reason.
func (s *Step) Withhold(reason string) {
	if s.Deletes() {
		s.Action, s.Message = v1alpha1.ActionLeave, reason
		return
	}
	s.Action, s.Message = v1alpha1.ActionSkip, reason
}

// WithholdRBAC withholds each change to a Role or a RoleBinding that the request for the rollback withheld.
// Only the API server knows the caller, so the controller keeps to its decision.
func WithholdRBAC(steps []Step, requested []v1alpha1.RollbackResult) {
	for i := range steps {
		step := &steps[i]
		j := slices.IndexFunc(requested, func(result v1alpha1.RollbackResult) bool {
			return result.ResourceRef == step.Ref && (result.Action == v1alpha1.ActionSkip || result.Action == v1alpha1.ActionLeave)
		})
		if j >= 0 && step.ChangesRBAC() {
			step.Withhold(requested[j].Message)
		}
	}
}
