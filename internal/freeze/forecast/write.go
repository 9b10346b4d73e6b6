package forecast

import (
	"maps"
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"
)

// Write turns Before into After. Before is nil for a create, and After is nil for a delete.
type Write struct {
	Resource      schema.GroupVersionResource
	Before, After *unstructured.Unstructured
}

func (w Write) attributes(by user.Info) admission.Attributes {
	operation, subject := admission.Update, w.After
	switch {
	case w.Before == nil:
		operation = admission.Create
	case w.After == nil:
		operation, subject = admission.Delete, w.Before
	}
	namespace, resource, seen := subject.GetNamespace(), w.Resource, asItIs
	switch w.Resource {
	case corev1.SchemeGroupVersion.WithResource("namespaces"):
		namespace = subject.GetName()
	case autoscalingv1.SchemeGroupVersion.WithResource("horizontalpodautoscalers"):
		resource.Version, seen = "v2", withWholeSpec
	}
	return admission.NewAttributesRecord(seen(w.After), seen(w.Before), subject.GroupVersionKind(), namespace, subject.GetName(),
		resource, "", operation, nil, false, by)
}

func asItIs(obj *unstructured.Unstructured) runtime.Object {
	if obj == nil {
		return nil
	}
	return obj
}

// withWholeSpec replaces the conversion of a HorizontalPodAutoscaler to v2, the version that the policies match.
// Version v1 keeps part of its spec in annotations, so this copies them into the spec.
// That is enough, because the policies only compare the old and the new spec.
func withWholeSpec(autoscaler *unstructured.Unstructured) runtime.Object {
	if autoscaler == nil {
		return nil
	}
	rest, converted := autoscaler.GetAnnotations(), autoscaler.DeepCopy()
	maps.DeleteFunc(rest, func(key, _ string) bool {
		part, ok := strings.CutPrefix(key, "autoscaling.alpha.kubernetes.io/")
		return !ok || part == "conditions" || part == "current-metrics"
	})
	// This fails only if the spec is not a map, and then there is nothing to compare.
	_ = unstructured.SetNestedStringMap(converted.Object, rest, "spec", "annotated")
	return converted
}
