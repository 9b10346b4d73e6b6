package client

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/freeze/refusal"
	"github.com/telark/apiserver/internal/gitops/marks"
)

// Kustomizations is the resource of Flux's Kustomizations.
var Kustomizations = schema.GroupVersionResource{Group: "kustomize.toolkit.fluxcd.io", Version: "v1", Resource: "kustomizations"}

// DryRunRefusal is a plan's refusal of the dry-run that Flux sends ahead of each write.
type DryRunRefusal struct {
	refusal.DryRun
	// Attempt differs from one of Flux's attempts to the next.
	Attempt string
}

// DryRunRefusalOf returns what a Kustomization's Ready condition reports, if that is such a refusal.
func DryRunRefusalOf(kustomization *unstructured.Unstructured) (DryRunRefusal, bool) {
	conditions, _, _ := unstructured.NestedSlice(kustomization.Object, "status", "conditions")
	for _, listed := range conditions {
		condition, _ := listed.(map[string]any)
		message, _ := condition["message"].(string)
		since, _ := condition["lastTransitionTime"].(string)
		if refused := refusal.DryRunIn(message); refused.Plan != "" && condition["type"] == "Ready" {
			return DryRunRefusal{DryRun: refused, Attempt: since}, true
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
