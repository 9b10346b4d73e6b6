package policy

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// namespaceSelector selects by the one label that nobody can remove.
func namespaceSelector(namespaces []string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{
		Key:      corev1.LabelMetadataName,
		Operator: metav1.LabelSelectorOpIn,
		Values:   slices.Compact(slices.Sorted(slices.Values(namespaces))),
	}}}
}

// helmRelease must pass, or an upgrade that was refused stays pending for ever.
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

// resourcesOf guesses plurals, which only /scale needs: its request names no kind but Scale.
func resourcesOf(kinds []string) []string {
	resources := make([]string, len(kinds))
	for i, kind := range kinds {
		plural, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
		resources[i] = plural.Resource
	}
	return resources
}
