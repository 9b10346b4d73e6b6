package inventory

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// gatewayGroup is the group of Gateway API. Its routes are among Kinds, and its other kinds are custom.
const gatewayGroup = "gateway.networking.k8s.io"

// IsRoute reports whether the kind is a route of Gateway API. Its version is whichever the cluster serves.
// The versions of a route convert without any change to its fields.
func (k Kind) IsRoute() bool { return k.Group == gatewayGroup && !k.Custom }

// routeBackends is the part that all kinds and versions of routes share.
type routeBackends struct {
	Spec struct {
		Rules []struct {
			BackendRefs []struct {
				Group     string `json:"group"`
				Kind      string `json:"kind"`
				Namespace string `json:"namespace"`
				Name      string `json:"name"`
			} `json:"backendRefs"`
		} `json:"rules"`
	} `json:"spec"`
}

func (o *Object) describeRoute(obj *unstructured.Unstructured) {
	var route routeBackends
	if runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &route) != nil {
		return // The observer sees a route before it is validated.
	}
	for _, rule := range route.Spec.Rules {
		for _, backend := range rule.BackendRefs {
			if backend.Group == "" && cmp.Or(backend.Kind, Service) == Service && cmp.Or(backend.Namespace, o.Namespace) == o.Namespace {
				o.Follows = append(o.Follows, Local{Service, backend.Name})
				o.need(Service, backend.Name)
			}
		}
	}
}
