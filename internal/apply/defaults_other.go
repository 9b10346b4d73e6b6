package apply

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/intstr"
)

func networkDefaults(part any) {
	switch p := part.(type) {
	case *corev1.ServiceSpec:
		or(&p.Type, corev1.ServiceTypeClusterIP)
		or(&p.SessionAffinity, corev1.ServiceAffinityNone)
		if p.Type != corev1.ServiceTypeExternalName {
			orNew(&p.InternalTrafficPolicy, corev1.ServiceInternalTrafficPolicyCluster)
		}
		if hasNodePorts(p) {
			or(&p.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster)
		}
	case *corev1.ServicePort:
		or(&p.Protocol, corev1.ProtocolTCP)
		or(&p.TargetPort, intstr.FromInt32(p.Port))
	case *corev1.EndpointPort:
		or(&p.Protocol, corev1.ProtocolTCP)
	case *discoveryv1.EndpointPort:
		orNew(&p.Name, "")
		orNew(&p.Protocol, corev1.ProtocolTCP)
	case *networkingv1.NetworkPolicyPort:
		orNew(&p.Protocol, corev1.ProtocolTCP)
	case *networkingv1.NetworkPolicySpec:
		if len(p.PolicyTypes) > 0 {
			return
		}
		if p.PolicyTypes = []networkingv1.PolicyType{networkingv1.PolicyTypeIngress}; len(p.Egress) > 0 {
			p.PolicyTypes = append(p.PolicyTypes, networkingv1.PolicyTypeEgress)
		}
	}
}

func hasNodePorts(service *corev1.ServiceSpec) bool {
	return service.Type == corev1.ServiceTypeNodePort || service.Type == corev1.ServiceTypeLoadBalancer
}

func configDefaults(part any) {
	switch p := part.(type) {
	case *corev1.Secret:
		or(&p.Type, corev1.SecretTypeOpaque)
		if p.Data == nil {
			p.Data = map[string][]byte{}
		}
		for key, value := range p.StringData {
			p.Data[key] = []byte(value)
		}
		p.StringData = nil
	case *corev1.LimitRangeItem:
		if p.Type == corev1.LimitTypeContainer {
			inherit(&p.Default, p.Max)
			inherit(&p.DefaultRequest, p.Default)
			inherit(&p.DefaultRequest, p.Min)
		}
	case *rbacv1.RoleRef:
		or(&p.APIGroup, rbacv1.GroupName)
	case *rbacv1.Subject:
		if p.Kind != rbacv1.ServiceAccountKind {
			or(&p.APIGroup, rbacv1.GroupName)
		}
	}
}

func inherit(list *corev1.ResourceList, from corev1.ResourceList) {
	if *list == nil {
		*list = corev1.ResourceList{}
	}
	for name, quantity := range from {
		if _, set := (*list)[name]; !set {
			(*list)[name] = quantity
		}
	}
}

// keepAssigned puts back what the cluster gave an object, and gives it again if an update leaves it out.
func keepAssigned(after, before runtime.Object) {
	switch after := after.(type) {
	case *corev1.Service:
		keepAddresses(&after.Spec, &before.(*corev1.Service).Spec)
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
