package marks

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var fieldManagers = []string{"argocd-application-controller", "argocd-controller", "helm", "helm-controller", "kustomize-controller"}

// IsManagedByTool reports whether a tool would put back what someone else takes out of an object.
func IsManagedByTool(obj metav1.Object) bool {
	return Manager(obj).By != Manual ||
		slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return slices.Contains(fieldManagers, entry.Manager) })
}
