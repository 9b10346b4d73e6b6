package policy

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// helmRelease matches the Secrets in which Helm records its releases. No plan covers them.
// Otherwise Helm could not record that an upgrade was refused, and the release would stay pending for ever.
var helmRelease = allOf(
	isResource("", "secrets"),
	`variables.target.?type.orValue("") == `+quote(inventory.HelmReleaseType),
	`variables.target.metadata.?name.orValue("").startsWith("sh.helm.release.v1.")`,
)

// excluded is true for the objects that a scope leaves out.
func excluded(exclusions *v1alpha1.ScopeExclusions) string {
	cases := []string{helmRelease}
	if exclusions != nil && len(exclusions.Kinds) > 0 {
		cases = append(cases, "request.resource.resource in "+list(resourcesOf(exclusions.Kinds)), "request.kind.kind in "+list(exclusions.Kinds))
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
// Only requests to /scale need it, because their kind is always Scale.
func resourcesOf(kinds []string) []string {
	resources := make([]string, len(kinds))
	for i, kind := range kinds {
		plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
		resources[i] = plural.Resource
	}
	return resources
}
