package apply

import (
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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
		if p.Type == corev1.ServiceTypeLoadBalancer {
			orNew(&p.AllocateLoadBalancerNodePorts, true)
		}
		if p.SessionAffinity == corev1.ServiceAffinityClientIP {
			orNew(&p.SessionAffinityConfig, corev1.SessionAffinityConfig{})
		}
	case *corev1.SessionAffinityConfig:
		orNew(&p.ClientIP, corev1.ClientIPConfig{})
		orNew(&p.ClientIP.TimeoutSeconds, corev1.DefaultClientIPServiceAffinitySeconds)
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
	case *corev1.Namespace:
		metav1.SetMetaDataLabel(&p.ObjectMeta, corev1.LabelMetadataName, p.Name)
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
