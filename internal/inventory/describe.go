package inventory

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// HelmReleaseType is the type of the Secrets in which Helm keeps its releases.
const HelmReleaseType = "helm.sh/release.v1"

// openShiftPullSecret marks the Secret that OpenShift generates for each ServiceAccount, and rewrites every 36 minutes.
const openShiftPullSecret = "openshift.io/internal-registry-auth-token.service-account"

// describe sets what depends on the kind.
func (o *Object) describe(obj runtime.Object) {
	switch typed := obj.(type) {
	case *appsv1.Deployment:
		o.describePods(&typed.Spec.Template, typed.Spec.Selector).deployment(typed)
	case *appsv1.StatefulSet:
		o.describePods(&typed.Spec.Template, typed.Spec.Selector).statefulSet(typed)
		o.need(Service, typed.Spec.ServiceName)
	case *appsv1.DaemonSet:
		o.describePods(&typed.Spec.Template, typed.Spec.Selector).daemonSet(typed)
	case *batchv1.CronJob:
		o.describePods(&typed.Spec.JobTemplate.Spec.Template, nil)
	case *batchv1.Job:
		o.describePods(&typed.Spec.Template, typed.Spec.Selector)
		o.LeftOut = slices.ContainsFunc(typed.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.Kind == "CronJob" })
	case *corev1.ConfigMap:
		o.LeftOut = typed.Name == "kube-root-ca.crt"
	case *corev1.Secret:
		o.LeftOut = typed.Type == HelmReleaseType || typed.Type == corev1.SecretTypeDockercfg && typed.Annotations[openShiftPullSecret] != ""
	case *corev1.ServiceAccount:
		o.LeftOut = typed.Name == "default"
		for _, secret := range typed.ImagePullSecrets {
			o.need(Secret, secret.Name)
		}
	case *corev1.Service:
		o.Selector = typed.Spec.Selector
		for _, port := range typed.Spec.Ports {
			o.Ports = append(o.Ports, port.Port)
			o.Routes = append(o.Routes, fmt.Sprintf("%s:%s:%d:%s", typed.Spec.Type, port.Protocol, port.Port, &port.TargetPort))
		}
	case *networkingv1.Ingress:
		o.describeIngress(typed)
	case *autoscalingv2.HorizontalPodAutoscaler:
		o.Follows = []Local{{typed.Spec.ScaleTargetRef.Kind, typed.Spec.ScaleTargetRef.Name}}
	case *unstructured.Unstructured:
		if o.Kind.Custom {
			o.describeCustom(typed)
			return
		}
		// It is a VerticalPodAutoscaler, whose types are not part of Kubernetes.
		target, _, _ := unstructured.NestedStringMap(typed.Object, "spec", "targetRef")
		o.Follows = []Local{{target["kind"], target["name"]}}
	}
}

func (o *Object) describeIngress(ingress *networkingv1.Ingress) {
	route := func(host, path string, backend *networkingv1.IngressBackend) {
		if backend != nil && backend.Service != nil {
			o.Follows = append(o.Follows, Local{Service, backend.Service.Name})
			o.Routes = append(o.Routes, cmp.Or(host, "*")+":"+cmp.Or(path, "/")+":"+backend.Service.Name)
		}
	}
	for _, tls := range ingress.Spec.TLS {
		o.need(Secret, tls.SecretName)
	}
	route("", "", ingress.Spec.DefaultBackend)
	for _, rule := range ingress.Spec.Rules {
		if rule.HTTP != nil {
			for _, path := range rule.HTTP.Paths {
				route(rule.Host, path.Path, &path.Backend)
			}
		}
	}
}
