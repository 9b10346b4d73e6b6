package inventory

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// removeUnsettled removes from a manifest what kube-apiserver may still set or clear after the observer has seen the
// object. It reports whether the kind has any such field.
func removeUnsettled(manifest *unstructured.Unstructured, obj runtime.Object) bool {
	generated := obj.(metav1.Object).GetGenerateName() != ""
	if generated {
		manifest.SetName("")
	}
	remove := func(fields ...string) {
		for _, field := range fields {
			unstructured.RemoveNestedField(manifest.Object, "spec", field)
		}
	}
	switch typed := obj.(type) {
	case *corev1.Service:
		ports, _, _ := unstructured.NestedFieldNoCopy(manifest.Object, "spec", "ports")
		listed, _ := ports.([]any)
		for _, port := range listed {
			delete(port.(map[string]any), "nodePort")
		}
		remove("clusterIP", "ipFamilyPolicy") // An update that omits them keeps the old ones.
		remove(inapplicable(typed.Spec)...)
	case *corev1.PersistentVolumeClaim:
		remove("dataSource", "dataSourceRef") // Each is copied from the other.
	case *autoscalingv2.HorizontalPodAutoscaler:
		for _, direction := range []string{"scaleUp", "scaleDown"} { // The field is dropped while its feature gate is off.
			unstructured.RemoveNestedField(manifest.Object, "spec", "behavior", direction, "tolerance")
		}
	default:
		return generated
	}
	return true
}

// inapplicable lists the fields that kube-apiserver clears when a Service gets a type that has no use for them.
func inapplicable(spec corev1.ServiceSpec) []string {
	fields := []string{"allocateLoadBalancerNodePorts", "loadBalancerClass"}
	switch {
	case spec.Type == corev1.ServiceTypeLoadBalancer:
		return nil
	case spec.Type == corev1.ServiceTypeExternalName:
		return append(fields, "externalTrafficPolicy", "internalTrafficPolicy")
	case spec.Type == corev1.ServiceTypeClusterIP && len(spec.ExternalIPs) == 0:
		return append(fields, "externalTrafficPolicy")
	default:
		return fields
	}
}

// A Trace is what the latest request left on an object. It tells apart requests that sent the same content.
type Trace struct {
	// At is the latest time in managedFields, in Unix seconds. kube-apiserver sets it before admission.
	At int64
	// StampedBy is the user in the observer's stamp on a workload.
	StampedBy string
}

func traceOf(kind Kind, obj metav1.Object) (trace Trace) {
	for _, entry := range obj.GetManagedFields() {
		if entry.Subresource == "" && entry.Time != nil {
			trace.At = max(trace.At, entry.Time.Unix())
		}
	}
	if kind.Workload {
		trace.StampedBy = obj.GetAnnotations()[ModifiedByAnnotation]
	}
	return trace
}

// Succeed makes a newly parsed object keep the trace of its predecessor, unless its digest has changed.
// The trace is then that of the request which gave it the digest.
func (o *Object) Succeed(predecessor *Object) {
	if o.UID == predecessor.UID && o.Digest == predecessor.Digest && o != predecessor {
		o.Trace = predecessor.Trace
	}
}
