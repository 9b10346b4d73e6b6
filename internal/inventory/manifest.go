package inventory

import (
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The annotations with which the observer stamps workloads.
const (
	ModifiedByAnnotation        = "telark.io/last-modified-by"
	ModifiedAtAnnotation        = "telark.io/last-modified-at"
	ModifiedOperationAnnotation = "telark.io/last-modified-operation"
)

// Bookkeeping lists the annotations that tools rewrite even when the object's content has not changed.
var Bookkeeping = []string{
	corev1.LastAppliedConfigAnnotation, "deployment.kubernetes.io/revision",
	ModifiedByAnnotation, ModifiedAtAnnotation, ModifiedOperationAnnotation,
}

// Incidental reports whether an annotation describes the live object's state. Manifest leaves those out.
func Incidental(annotation string) bool {
	return slices.Contains(Bookkeeping, annotation) || marks.Pauses(annotation) ||
		annotation == LeaderAnnotation || annotation == "deprecated.daemonset.template.generation" ||
		slices.ContainsFunc([]string{"pv.kubernetes.io/", "volume.kubernetes.io/", "volume.beta.kubernetes.io/storage-provisioner"},
			func(prefix string) bool { return strings.HasPrefix(annotation, prefix) })
}

var jobLabels = []string{batchv1.ControllerUidLabel, batchv1.JobNameLabel, "controller-uid", "job-name"}

// Manifest returns an object as its author would write it. It removes the status, the server-set metadata, and other
// fields that the cluster fills in and that would be wrong on a recreated object.
func Manifest(kind Kind, obj runtime.Object) (*unstructured.Unstructured, error) {
	stored, err := asStored(obj)
	if err != nil {
		return nil, err
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(stored)
	if err != nil {
		return nil, err
	}
	live, manifest := &unstructured.Unstructured{Object: maps.Clone(content)}, &unstructured.Unstructured{Object: content}
	delete(content, "status")
	delete(content, "metadata")
	manifest.SetGroupVersionKind(kind.GroupVersionKind())
	manifest.SetNamespace(live.GetNamespace())
	manifest.SetName(live.GetName())
	labels, annotations := live.GetLabels(), live.GetAnnotations()
	maps.DeleteFunc(annotations, func(key, _ string) bool { return Incidental(key) || isLock(obj.(metav1.Object), key) })

	switch typed := obj.(type) {
	case *corev1.Service:
		removeAllocated(content, typed)
	case *corev1.ServiceAccount:
		delete(content, "secrets")
	case *corev1.PersistentVolumeClaim:
		if typed.Annotations["pv.kubernetes.io/bound-by-controller"] != "" {
			unstructured.RemoveNestedField(content, "spec", "volumeName")
		}
	case *batchv1.Job:
		if typed.Spec.ManualSelector == nil || !*typed.Spec.ManualSelector {
			unstructured.RemoveNestedField(content, "spec", "selector")
			for _, label := range jobLabels {
				delete(labels, label)
				unstructured.RemoveNestedField(content, "spec", "template", "metadata", "labels", label)
			}
			if left, _, _ := unstructured.NestedMap(content, "spec", "template", "metadata", "labels"); len(left) == 0 {
				unstructured.RemoveNestedField(content, "spec", "template", "metadata", "labels")
			}
		}
	}
	if len(labels) > 0 {
		manifest.SetLabels(labels)
	}
	if len(annotations) > 0 {
		manifest.SetAnnotations(annotations)
	}
	return manifest, nil
}

func removeAllocated(content map[string]any, service *corev1.Service) {
	allocated := []string{"clusterIPs", "ipFamilies", "healthCheckNodePort"}
	if service.Spec.ClusterIP != corev1.ClusterIPNone {
		allocated = append(allocated, "clusterIP")
	}
	// Remove the default ipFamilyPolicy too. kube-apiserver sets it after admission, so the observer does not see it.
	defaultPolicy := corev1.IPFamilyPolicySingleStack
	if service.Spec.ClusterIP == corev1.ClusterIPNone && len(service.Spec.Selector) == 0 {
		defaultPolicy = corev1.IPFamilyPolicyRequireDualStack
	}
	if policy := service.Spec.IPFamilyPolicy; policy != nil && *policy == defaultPolicy {
		allocated = append(allocated, "ipFamilyPolicy")
	}
	for _, field := range allocated {
		unstructured.RemoveNestedField(content, "spec", field)
	}
}

// MapValues replaces each value of a ConfigMap's or a Secret's manifest. It does the same to the
// annotations, where some tools keep a copy of the whole object.
func MapValues(manifest *unstructured.Unstructured, replace func(string) string) {
	for _, path := range [][]string{{"data"}, {"binaryData"}, {"metadata", "annotations"}} {
		found, _, _ := unstructured.NestedFieldNoCopy(manifest.Object, path...)
		values, _ := found.(map[string]any)
		for key, value := range values {
			text, _ := value.(string)
			values[key] = replace(text)
		}
	}
}

// RefOf names the object of a manifest.
func RefOf(manifest *unstructured.Unstructured) v1alpha1.ResourceRef {
	return v1alpha1.ResourceRef{Namespace: manifest.GetNamespace(), Kind: KindFor(manifest.GroupVersionKind()).Name, Name: manifest.GetName()}
}
