// Package tier holds the built-in CapabilityClasses, and resolves a tier's name to its settings.
package tier

import (
	"cmp"
	_ "embed"
	"slices"

	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

const standard = "standard"

//go:embed builtin.yaml
var builtIn []byte

// BuiltIn returns the classes that ship with the operator.
func BuiltIn() (classes []v1alpha3.CapabilityClass) {
	utilruntime.Must(yaml.UnmarshalStrict(builtIn, &classes))
	return classes
}

// Resolve returns the class of that name, or else standard, with every section filled in.
// An installed class comes before a built-in one.
func Resolve(name string, installed []v1alpha3.CapabilityClass) *v1alpha3.CapabilityClass {
	shipped := BuiltIn()
	class := cmp.Or(find(installed, name), find(shipped, name), find(installed, standard), find(shipped, standard)).DeepCopy()
	spec, base := &class.Spec, cmp.Or(find(shipped, class.Name), find(shipped, standard)).Spec
	spec.Resources = cmp.Or(spec.Resources, base.Resources)
	spec.HPA = cmp.Or(spec.HPA, base.HPA)
	spec.HPA.TargetCPUUtilizationPercentage = cmp.Or(spec.HPA.TargetCPUUtilizationPercentage, new(int32(80)))
	spec.Resilience = v1alpha3.Resilience{
		CircuitBreaker: cmp.Or(spec.Resilience.CircuitBreaker, base.Resilience.CircuitBreaker),
		Retry:          cmp.Or(spec.Resilience.Retry, base.Resilience.Retry),
		Bulkhead:       cmp.Or(spec.Resilience.Bulkhead, base.Resilience.Bulkhead),
		RateLimiter:    cmp.Or(spec.Resilience.RateLimiter, base.Resilience.RateLimiter),
	}
	return class
}

func find(classes []v1alpha3.CapabilityClass, name string) *v1alpha3.CapabilityClass {
	if i := slices.IndexFunc(classes, func(c v1alpha3.CapabilityClass) bool { return c.Name == name }); i >= 0 {
		return &classes[i]
	}
	return nil
}
