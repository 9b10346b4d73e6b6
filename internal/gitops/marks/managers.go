package marks

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var fieldManagers = []string{"argocd-application-controller", "argocd-controller", "helm", "helm-controller", "kustomize-controller"}

// IsManagedByTool reports whether Helm, Flux or Argo CD manages an object.
// Such a tool would put back anything that someone else removes from the object.
func IsManagedByTool(obj metav1.Object) bool {
	return Manager(obj).By != Manual ||
		slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return slices.Contains(fieldManagers, entry.Manager) })
}
