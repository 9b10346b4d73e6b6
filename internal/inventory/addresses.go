package inventory

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Addresses are the fields of a Service that a manifest leaves out because the cluster usually allocates them.
// Snapshots keep those that someone chose instead.
type Addresses struct {
	ClusterIPs          []string          `json:"clusterIPs,omitempty"`
	IPFamilies          []corev1.IPFamily `json:"ipFamilies,omitempty"`
	HealthCheckNodePort int32             `json:"healthCheckNodePort,omitempty"`
}

// ChosenAddresses returns nil if the cluster allocated them all. What it allocates belongs to no field manager.
func ChosenAddresses(service *corev1.Service) *Addresses {
	writers := WritersOf(service)
	chosen := func(field string) bool {
		return slices.ContainsFunc(writers, func(w Writer) bool { return strings.Contains(w.Fields.String(), `"f:`+field+`":`) })
	}
	var a Addresses
	if (chosen("clusterIP") || chosen("clusterIPs")) && service.Spec.ClusterIP != corev1.ClusterIPNone {
		a.ClusterIPs = service.Spec.ClusterIPs
	}
	if chosen("ipFamilies") {
		a.IPFamilies = service.Spec.IPFamilies
	}
	if chosen("healthCheckNodePort") {
		a.HealthCheckNodePort = service.Spec.HealthCheckNodePort
	}
	if a.ClusterIPs == nil && a.IPFamilies == nil && a.HealthCheckNodePort == 0 {
		return nil
	}
	return &a
}
