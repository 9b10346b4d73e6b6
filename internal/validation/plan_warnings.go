package validation

import (
	"slices"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Warning is something in a valid spec that is unlikely to do what its author expects.
type Warning struct {
	Field, Message string
}

func (w Warning) String() string { return w.Field + ": " + w.Message }

// PlanWarnings returns the warnings that need no cluster.
func PlanWarnings(spec *v1alpha1.ProtectionPlanSpec) []Warning {
	if !lists(spec, v1alpha1.BlockUpdate) || lists(spec, v1alpha1.BlockCreate) || ForbidsDeletion(spec) {
		return nil
	}
	return []Warning{{
		Field:   "spec.policies",
		Message: "with block-update alone, objects can still be deleted and created anew; for a full freeze, use " + string(v1alpha1.BlockAll),
	}}
}

// ForbidsDeletion reports whether one of a spec's templates forbids deleting objects of every kind.
func ForbidsDeletion(spec *v1alpha1.ProtectionPlanSpec) bool {
	return lists(spec, v1alpha1.BlockDelete) || lists(spec, v1alpha1.BlockAll)
}

func lists(spec *v1alpha1.ProtectionPlanSpec, id v1alpha1.TemplateID) bool {
	return slices.ContainsFunc(spec.Policies, func(p v1alpha1.PlanPolicy) bool { return p.TemplateID == id })
}
