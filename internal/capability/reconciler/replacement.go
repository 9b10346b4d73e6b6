package reconciler

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const restartedAt = "kubectl.kubernetes.io/restartedAt"

// replacement returns live with wanted's content. It keeps what others may set, such as extra labels and annotations.
func replacement(live, wanted client.Object) client.Object {
	next := copyOf(live)
	next.SetLabels(labels.Merge(live.GetLabels(), wanted.GetLabels()))
	switch wanted := copyOf(wanted).(type) {
	case *corev1.ConfigMap:
		next := next.(*corev1.ConfigMap)
		next.Data, next.BinaryData = wanted.Data, wanted.BinaryData
	case *appsv1.Deployment:
		spec := &next.(*appsv1.Deployment).Spec
		// Keep the autoscaler's replicas, unless they are zero. An autoscaler never scales up from zero.
		if *spec.Replicas > 0 {
			wanted.Spec.Replicas = spec.Replicas
		}
		if at, found := spec.Template.Annotations[restartedAt]; found {
			wanted.Spec.Template.Annotations[restartedAt] = at
		}
		*spec = wanted.Spec
	case *corev1.Service:
		spec := &next.(*corev1.Service).Spec
		wanted.Spec.ClusterIP, wanted.Spec.ClusterIPs = spec.ClusterIP, spec.ClusterIPs
		wanted.Spec.IPFamilies, wanted.Spec.IPFamilyPolicy = spec.IPFamilies, spec.IPFamilyPolicy
		*spec = wanted.Spec
	case *autoscalingv2.HorizontalPodAutoscaler:
		next.(*autoscalingv2.HorizontalPodAutoscaler).Spec = wanted.Spec
	case *networkingv1.Ingress:
		spec := &next.(*networkingv1.Ingress).Spec
		// Keep the live class, because kube-apiserver sets the default IngressClass only on creation.
		wanted.Spec.IngressClassName = cmp.Or(wanted.Spec.IngressClassName, spec.IngressClassName)
		*spec = wanted.Spec
	case *unstructured.Unstructured:
		next.(*unstructured.Unstructured).Object["spec"] = wanted.Object["spec"]
	}
	return next
}

// same compares two versions of a child.
// It ignores annotations, generation and managedFields, which any write may change.
func same(a, b client.Object) bool {
	a, b = copyOf(a), copyOf(b)
	for _, obj := range []client.Object{a, b} {
		obj.SetAnnotations(nil)
		obj.SetGeneration(0)
		obj.SetManagedFields(nil)
	}
	return equality.Semantic.DeepEqual(a, b)
}

func copyOf(obj client.Object) client.Object { return obj.DeepCopyObject().(client.Object) }
