package marks

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A tool's field manager stays the same whomever the tool impersonates.
var (
	// ArgoCDManagers has the manager that Argo CD applies with, and the one that kube-apiserver derives from its
	// user agent when it replaces an object.
	ArgoCDManagers = []string{"argocd-controller", "argocd-application-controller"}
	// ResourceSetManagers has the manager of Flux Operator.
	ResourceSetManagers = []string{"flux-operator"}

	toolManagers = slices.Concat(ArgoCDManagers, ResourceSetManagers, []string{"helm", "helm-controller", "kustomize-controller"})
)

// IsManagedByTool reports whether Helm, Flux or Argo CD manages an object.
// Such a tool would put back anything that someone else removes from the object.
func IsManagedByTool(obj metav1.Object) bool {
	return Manager(obj).By != Manual || overlap(managersOf(obj), toolManagers)
}

func managersOf(obj metav1.Object) []string {
	var managers []string
	for _, entry := range obj.GetManagedFields() {
		if entry.Subresource == "" {
			managers = append(managers, entry.Manager)
		}
	}
	return managers
}

func overlap(some, others []string) bool {
	return slices.ContainsFunc(some, func(manager string) bool { return slices.Contains(others, manager) })
}
