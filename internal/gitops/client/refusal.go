package client

import (
	"regexp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Kustomizations is the resource of Flux's Kustomizations.
var Kustomizations = schema.GroupVersionResource{Group: "kustomize.toolkit.fluxcd.io", Version: "v1", Resource: "kustomizations"}

// DryRunRefusal is a plan's refusal of the dry-run that Flux sends ahead of each write.
type DryRunRefusal struct {
	Plan   string
	Rule   v1alpha1.TemplateID
	Object v1alpha1.ResourceRef
	// Attempt differs from one of Flux's attempts to the next.
	Attempt string
}

var dryRunRefusal = regexp.MustCompile(`(\w+)/([-a-z0-9]+)/(\S+) dry-run failed.* denied request: Telark protection plan "([-.a-z0-9]+)" refuses .*?\(rule ([-a-z]+)\)`)

// DryRunRefusalOf returns what a Kustomization's Ready condition reports, if that is such a refusal.
func DryRunRefusalOf(kustomization *unstructured.Unstructured) (DryRunRefusal, bool) {
	conditions, _, _ := unstructured.NestedSlice(kustomization.Object, "status", "conditions")
	for _, listed := range conditions {
		condition, _ := listed.(map[string]any)
		message, _ := condition["message"].(string)
		since, _ := condition["lastTransitionTime"].(string)
		if parts := dryRunRefusal.FindStringSubmatch(message); parts != nil && condition["type"] == "Ready" {
			return DryRunRefusal{
				Object: v1alpha1.ResourceRef{Kind: parts[1], Namespace: parts[2], Name: parts[3]},
				Plan:   parts[4], Rule: v1alpha1.TemplateID(parts[5]), Attempt: since,
			}, true
		}
	}
	return DryRunRefusal{}, false
}

// FluxUser returns whom a Kustomization applies as. Its status does not say, so for Flux's own account
// that is the first of the users that Flux is known by.
func (t Tools) FluxUser(kustomization *unstructured.Unstructured) string {
	if account, _, _ := unstructured.NestedString(kustomization.Object, "spec", "serviceAccountName"); account != "" {
		return "system:serviceaccount:" + kustomization.GetNamespace() + ":" + account
	}
	if len(t.FluxUsers) == 0 {
		return marks.Flux
	}
	return t.FluxUsers[0]
}
