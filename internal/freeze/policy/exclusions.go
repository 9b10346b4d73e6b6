package policy

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var (
	isBinding = allOf(`request.kind.kind == "Binding"`, `request.resource.group == ""`)
	// bySchedulers is true if a component binds a pod to a node. A custom scheduler can have any service account.
	bySchedulers = allOf(isBinding, user+`.startsWith("system:")`)
)

// excluded is true for the writes that a plan leaves alone, whatever its template.
func excluded(exclusions *v1alpha1.ScopeExclusions) string {
	cases := []string{isHelmRecord, bySchedulers, createsOwnLock, relabelsItself}
	if exclusions != nil && len(exclusions.Kinds) > 0 {
		kinds := list(exclusions.Kinds)
		cases = append(cases,
			"request.resource.resource in "+list(resourcesOf(exclusions.Kinds)),
			"request.kind.kind in "+kinds,
			allOf(isCRD, "variables.target.spec.names.kind in "+kinds),
		)
	}
	if exclusions != nil && len(exclusions.Resources) > 0 {
		var refs []string
		for _, ref := range exclusions.Resources {
			refs = append(refs, ref.String())
		}
		cases = append(cases, "variables.self in "+list(refs))
	}
	return anyOf(cases...)
}

// resourcesOf guesses the resource name of each kind.
// Only subresources need it, such as /scale, whose kind is always Scale.
func resourcesOf(kinds []string) []string {
	resources := make([]string, len(kinds))
	for i, kind := range kinds {
		plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
		resources[i] = plural.Resource
	}
	return resources
}
