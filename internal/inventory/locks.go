package inventory

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LeaderAnnotation is the leader lock of Kubernetes' older clients.
const LeaderAnnotation = "control-plane.alpha.kubernetes.io/leader"

// PatroniAnnotations are Patroni's leader lock, and the state that it must write to fail over.
var PatroniAnnotations = []string{
	"leader", "acquireTime", "renewTime", "ttl", "transitions", "optime", "slots", "retain_slots", "failsafe",
	"history", "initialize", "sync_standby", "quorum",
}

// isLock reports whether an annotation of an object is part of a leader lock. Patroni's names are plain words that
// anyone might use, so they count only on a ConfigMap that has no data, or that is being renewed.
func isLock(obj metav1.Object, annotation string) bool {
	configMap, ok := obj.(*corev1.ConfigMap)
	return annotation == LeaderAnnotation || ok && slices.Contains(PatroniAnnotations, annotation) &&
		(len(configMap.Data)+len(configMap.BinaryData) == 0 || configMap.Annotations["renewTime"] != "")
}

func holdsLock(obj metav1.Object) bool {
	for annotation := range obj.GetAnnotations() {
		if isLock(obj, annotation) {
			return true
		}
	}
	return false
}

// isFlinkState is true for a ConfigMap in which Flink keeps its leader and its latest checkpoint.
func isFlinkState(configMap *corev1.ConfigMap) bool {
	return configMap.Labels["configmap-type"] == "high-availability"
}
