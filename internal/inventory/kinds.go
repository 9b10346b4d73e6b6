// Package inventory reads what matters out of Kubernetes objects, and groups them into applications.
package inventory

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// Kind is a kind of object that can be part of an application.
type Kind struct {
	schema.GroupVersionResource
	// Name is the kind's name. For a custom kind that has the same name as one of Kinds, it is Kind.group.
	Name     string
	Workload bool
	// Custom is true for a custom resource. One is part of an application if it owns one of its workloads.
	Custom bool
	// since is the Version with which the kind joined the inventory.
	since int32
}

// Version rises whenever Telark changes which objects or fields it tracks. A status and a snapshot each store it, so
// that such a change is not taken for a change to the application.
const Version int32 = 1

// TrackedAt reports whether a status or a snapshot of the given Version would list an object of the kind.
func (k Kind) TrackedAt(version int32) bool { return k.since <= version }

// IsRBAC reports whether the kind is Role or RoleBinding.
func (k Kind) IsRBAC() bool { return k.Group == rbacv1.GroupName }

// Optional reports whether the kind is one of Kinds that comes with a CRD, which need not be installed.
func (k Kind) Optional() bool { return k.IsRoute() || k.Name == VerticalPodAutoscaler }

// GroupVersionKind returns the version of the kind that Telark reads.
func (k Kind) GroupVersionKind() schema.GroupVersionKind {
	return k.GroupVersion().WithKind(BareKind(k.Name))
}

// The names of the kinds that get special handling.
const (
	ConfigMap             = "ConfigMap"
	Secret                = "Secret"
	Service               = "Service"
	ServiceAccount        = "ServiceAccount"
	Role                  = "Role"
	RoleBinding           = "RoleBinding"
	Ingress               = "Ingress"
	Job                   = "Job"
	Claim                 = "PersistentVolumeClaim"
	HorizontalAutoscaler  = "HorizontalPodAutoscaler"
	VerticalPodAutoscaler = "VerticalPodAutoscaler"
)

// Kinds lists the kinds that Telark tracks. Each comes after the kinds that it may depend on.
var Kinds = []Kind{
	kind("", "v1", "serviceaccounts", ServiceAccount),
	sinceVersion1(kind(rbacv1.GroupName, "v1", "roles", Role)),
	sinceVersion1(kind(rbacv1.GroupName, "v1", "rolebindings", RoleBinding)),
	kind("", "v1", "configmaps", ConfigMap),
	kind("", "v1", "secrets", Secret),
	kind("", "v1", "persistentvolumeclaims", Claim),
	kind("", "v1", "services", Service),
	kind("networking.k8s.io", "v1", "networkpolicies", "NetworkPolicy"),
	workload("apps", "deployments", "Deployment"),
	workload("apps", "statefulsets", "StatefulSet"),
	workload("apps", "daemonsets", "DaemonSet"),
	workload("batch", "cronjobs", "CronJob"),
	workload("batch", "jobs", Job),
	kind("networking.k8s.io", "v1", "ingresses", Ingress),
	sinceVersion1(kind(gatewayGroup, "v1", "httproutes", "HTTPRoute")),
	sinceVersion1(kind(gatewayGroup, "v1", "grpcroutes", "GRPCRoute")),
	sinceVersion1(kind(gatewayGroup, "v1", "tlsroutes", "TLSRoute")),
	sinceVersion1(kind(gatewayGroup, "v1", "tcproutes", "TCPRoute")),
	sinceVersion1(kind(gatewayGroup, "v1", "udproutes", "UDPRoute")),
	sinceVersion1(kind("policy", "v1", "poddisruptionbudgets", "PodDisruptionBudget")),
	kind("autoscaling", "v2", "horizontalpodautoscalers", HorizontalAutoscaler),
	kind("autoscaling.k8s.io", "v1", "verticalpodautoscalers", VerticalPodAutoscaler),
}

func kind(group, version, resource, name string) Kind {
	return Kind{GroupVersionResource: schema.GroupVersionResource{Group: group, Version: version, Resource: resource}, Name: name}
}

func workload(group, resource, name string) Kind {
	k := kind(group, "v1", resource, name)
	k.Workload = true
	return k
}

func sinceVersion1(k Kind) Kind {
	k.since = 1
	return k
}

// KindNamed returns the kind with the given name.
func KindNamed(name string) (Kind, bool) { return find(func(k Kind) bool { return k.Name == name }) }

// KindOf returns the kind of a resource.
func KindOf(resource schema.GroupResource) (Kind, bool) {
	return find(func(k Kind) bool { return k.GroupResource() == resource })
}

func find(matches func(Kind) bool) (Kind, bool) {
	if i := slices.IndexFunc(Kinds, matches); i >= 0 {
		return Kinds[i], true
	}
	return Kind{}, false
}
