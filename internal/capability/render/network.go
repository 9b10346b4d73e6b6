package render

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Endpoint is the URL of the main port inside the cluster.
func (in Input) Endpoint() string {
	return fmt.Sprintf("http://%s.%s.svc.%s:%d", in.Capability.Name, in.Capability.Namespace, in.ClusterDomain, in.Spec.Main().Number)
}

func (in Input) service() *corev1.Service {
	service := &corev1.Service{ObjectMeta: in.meta(), Spec: corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Selector: in.selector()}}
	for _, port := range in.Spec.Ports {
		service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{Name: port.Name, Port: port.Number, TargetPort: intstr.FromString(port.Name)})
	}
	return service
}

func (in Input) ingress() *networkingv1.Ingress {
	ingress := &networkingv1.Ingress{ObjectMeta: in.meta()}
	if in.IngressClass != "" {
		ingress.Spec.IngressClassName = &in.IngressClass
	}
	for _, port := range in.Spec.Ports {
		if !port.Public {
			continue
		}
		// A rule without a host would take all the traffic that no other Ingress claims.
		host := fmt.Sprintf("%s.%s.%s", in.Capability.Name, in.Capability.Namespace, cmp.Or(in.IngressDomain, "localhost"))
		if len(ingress.Spec.Rules) > 0 {
			host = port.Name + "." + host
		}
		ingress.Spec.Rules = append(ingress.Spec.Rules, networkingv1.IngressRule{Host: host, IngressRuleValue: networkingv1.IngressRuleValue{
			HTTP: &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{
				Path: "/", PathType: new(networkingv1.PathTypePrefix),
				Backend: networkingv1.IngressBackend{Service: &networkingv1.IngressServiceBackend{
					Name: in.Capability.Name, Port: networkingv1.ServiceBackendPort{Name: port.Name},
				}},
			}}},
		}})
	}
	if len(ingress.Spec.Rules) == 0 {
		return nil
	}
	return ingress
}
