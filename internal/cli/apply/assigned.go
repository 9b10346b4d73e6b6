package apply

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// keepAssigned copies the fields that the cluster assigned, such as a Service's IP, from before to after.
// kube-apiserver also restores them when an update leaves them out.
func keepAssigned(after, before runtime.Object) {
	switch after := after.(type) {
	case *corev1.Service:
		keepAddresses(&after.Spec, &before.(*corev1.Service).Spec)
	case *appsv1.DaemonSet:
		if generation, set := before.(*appsv1.DaemonSet).Annotations[appsv1.DeprecatedTemplateGeneration]; set {
			metav1.SetMetaDataAnnotation(&after.ObjectMeta, appsv1.DeprecatedTemplateGeneration, generation)
		}
	case *corev1.Pod:
		for _, old := range before.(*corev1.Pod).Spec.Tolerations {
			byDefault := old.Key == corev1.TaintNodeNotReady || old.Key == corev1.TaintNodeUnreachable
			if byDefault && !slices.ContainsFunc(after.Spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == old.Key }) {
				after.Spec.Tolerations = append(after.Spec.Tolerations, old)
			}
		}
	}
}

func keepAddresses(after, before *corev1.ServiceSpec) {
	or(&after.ClusterIP, before.ClusterIP)
	or(&after.HealthCheckNodePort, before.HealthCheckNodePort)
	or(&after.IPFamilyPolicy, before.IPFamilyPolicy)
	if len(after.ClusterIPs) == 0 {
		after.ClusterIPs = before.ClusterIPs
	}
	if len(after.IPFamilies) == 0 {
		after.IPFamilies = before.IPFamilies
	}
	for i, port := range after.Ports {
		if old := slices.IndexFunc(before.Ports, func(p corev1.ServicePort) bool { return p.Name == port.Name }); old >= 0 {
			or(&after.Ports[i].NodePort, before.Ports[old].NodePort)
		}
	}
}
