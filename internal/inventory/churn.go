package inventory

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// transient reports whether an object comes and goes with a pod or with a run of a tool, and so is left out.
func transient(kind Kind, obj metav1.Object) bool {
	if kind.Custom || kind.Workload && kind.Name != Job {
		return false
	}
	return ownedByPod(kind, obj) || isPassingHook(kind, obj.GetAnnotations())
}

func ownedByPod(kind Kind, obj metav1.Object) bool {
	return slices.ContainsFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		// A StatefulSet that scales down hands its claim to the pod, to have it deleted. That loss is a change.
		ofStatefulSet := kind.Name == Claim && strings.HasSuffix(obj.GetName(), "-"+owner.Name)
		return owner.APIVersion == "v1" && owner.Kind == "Pod" && !ofStatefulSet
	})
}

// isPassingHook is true for a hook of Helm or Argo CD that is a Job, or that the tool deletes once it has run.
func isPassingHook(kind Kind, annotations map[string]string) bool {
	helm, argoCD := annotations["helm.sh/hook"], annotations["argocd.argoproj.io/hook"]
	if helm == "" && (argoCD == "" || argoCD == "Skip") {
		return false
	}
	return kind.Name == Job || strings.Contains(annotations["helm.sh/hook-delete-policy"], "hook-succeeded") ||
		strings.Contains(annotations["argocd.argoproj.io/hook-delete-policy"], "HookSucceeded")
}

// Rotates reports whether a Secret holds credentials of a sort that a program usually renews.
func Rotates(secret *corev1.Secret) bool {
	renewed := []corev1.SecretType{corev1.SecretTypeDockerConfigJson, corev1.SecretTypeDockercfg, corev1.SecretTypeServiceAccountToken}
	return slices.Contains(renewed, secret.Type) || secret.Annotations["cert-manager.io/certificate-name"] != ""
}

// IsScratchClaim reports whether a name is that of a claim which Kubernetes makes for an ephemeral volume of one of the
// object's pods. It is for a claim whose owner is no longer known.
func (o *Object) IsScratchClaim(name string) bool {
	const maxPodPrefix = 58 // Kubernetes cuts the prefix of a generated name to this length.
	prefix := o.Name + "-"
	pod, found := strings.CutPrefix(name, prefix[:min(len(prefix), maxPodPrefix)])
	return found && !slices.Contains(o.Workload.Uses, Local{Claim, name}) &&
		slices.ContainsFunc(o.scratchVolumes, func(volume string) bool { return strings.HasSuffix(pod, "-"+volume) })
}

// WithoutChurn drops the manifests of a snapshot that today's inventory leaves out. An older snapshot can have some.
func WithoutChurn(manifests []*unstructured.Unstructured) []*unstructured.Unstructured {
	described := map[*unstructured.Unstructured]*Object{}
	var workloads []*Object
	for _, manifest := range manifests {
		o := &Object{ObjectMeta: metav1.ObjectMeta{Name: manifest.GetName()}, Kind: KindFor(manifest.GroupVersionKind())}
		if obj, err := o.Kind.Convert(manifest); err == nil { // Whoever reads the manifest next reports the error.
			o.describe(obj)
		}
		if described[manifest] = o; o.Workload != nil {
			workloads = append(workloads, o)
		}
	}
	return slices.DeleteFunc(slices.Clone(manifests), func(manifest *unstructured.Unstructured) bool {
		o := described[manifest]
		return o.LeftOut || o.Kind.Name == Claim && slices.ContainsFunc(workloads, func(w *Object) bool { return w.IsScratchClaim(o.Name) })
	})
}
