package apply

import (
	"maps"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/rollback/handover"
)

// toolsOwn matches the labels and annotations that a tool adds to every manifest as it deploys.
var toolsOwn = regexp.MustCompile(`^(meta\.helm\.sh|argocd\.argoproj\.io|[a-z.]+\.fluxcd(\.controlplane)?\.io)/|^app\.kubernetes\.io/(managed-by|instance)$`)

// lastDeployed returns the fields that a deploy removes if its manifest lacks them. Only client-side apply keeps them in
// an annotation. For Helm and server-side apply, they are the fields that the deployer manages.
func lastDeployed(live *unstructured.Unstructured) ([]byte, error) {
	if annotation := live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]; annotation != "" {
		return []byte(annotation), nil
	}
	file := handover.Describe(live, nil, false)
	file.SetLabels(withoutToolsOwn(file.GetLabels()))
	file.SetAnnotations(withoutToolsOwn(file.GetAnnotations()))
	return file.MarshalJSON()
}

func withoutToolsOwn(entries map[string]string) map[string]string {
	maps.DeleteFunc(entries, func(key, _ string) bool { return toolsOwn.MatchString(key) })
	if len(entries) == 0 {
		return nil
	}
	return entries
}
