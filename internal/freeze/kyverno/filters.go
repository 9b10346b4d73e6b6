package kyverno

import (
	"path"
	"regexp"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/freeze/policy"
)

// resourceFilter matches [KIND,NAMESPACE,NAME], where KIND is [[group/]version/]Kind[/subresource]. Each part is a glob.
var resourceFilter = regexp.MustCompile(`\[\s*(?:(?:[-.a-z0-9*]+/)??(?:v\d\w*|\*)/)??([A-Z*?][\w*?]*)(?:[/.]([a-z*?]+))?,([^,\]]+),[^\]]+\]`)

// harmlessKinds are those in Kyverno's default filters that no plan refuses: cluster-scoped ones, and records.
var harmlessKinds = strings.Fields(`
	APIService ClusterRole ClusterRoleBinding Node SelfSubjectAccessReview SubjectAccessReview TokenReview
	ClusterEphemeralReport EphemeralReport Event Lease`)

// filtersOf returns the resource filters that hide some of a policy's writes from it.
func filtersOf(rendered policy.Rendered, config map[string]string) (found []string) {
	for _, match := range resourceFilter.FindAllStringSubmatch(config["resourceFilters"], -1) {
		kind, subresource, namespaces := match[1], match[2], match[3]
		inScope := slices.ContainsFunc(rendered.Scope.Named(), func(namespace string) bool { return globMatches(namespaces, namespace) })
		hidden := func(rule admissionv1.NamedRuleWithOperations) bool { return concerns(rule, kind, subresource) }
		if inScope && !slices.Contains(harmlessKinds, kind) && slices.ContainsFunc(rendered.Policy.Spec.MatchConstraints.ResourceRules, hidden) {
			found = append(found, "the resource filter "+match[0])
		}
	}
	return found
}

// concerns errs towards true: it ignores API groups, and takes a glob for every kind.
func concerns(rule admissionv1.NamedRuleWithOperations, kind, subresource string) bool {
	resource, _ := meta.UnsafeGuessKindToResource(schema.GroupVersionKind{Kind: kind})
	return slices.ContainsFunc(rule.Resources, func(matched string) bool {
		name, sub, _ := strings.Cut(matched, "/")
		return (name == "*" || name == resource.Resource || strings.ContainsAny(kind, "*?")) && (sub == "*" || globMatches(subresource, sub))
	})
}

func globMatches(glob, name string) bool {
	matches, _ := path.Match(glob, name) // A malformed glob matches nothing.
	return matches
}
