package planner

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/inventory"
)

// askForChosenAddresses adds what someone chose for a Service, unless the live one has been given something else.
// Kubernetes lets nobody change that.
func (s Step) askForChosenAddresses(desired *unstructured.Unstructured) {
	spec, _ := desired.Object["spec"].(map[string]any)
	if s.addresses == nil || spec == nil {
		return
	}
	service, _ := s.Live.(*corev1.Service)
	chosen, live := *s.addresses, ptr.Deref(service, corev1.Service{}).Spec
	if len(chosen.ClusterIPs) > 0 && !s.clusterIPTaken && (live.ClusterIP == "" || live.ClusterIP == chosen.ClusterIPs[0]) {
		spec["clusterIP"], spec["clusterIPs"] = chosen.ClusterIPs[0], untyped(chosen.ClusterIPs)
	}
	if len(chosen.IPFamilies) > 0 && (len(live.IPFamilies) == 0 || live.IPFamilies[0] == chosen.IPFamilies[0]) {
		spec["ipFamilies"] = untyped(chosen.IPFamilies)
	}
	if port := chosen.HealthCheckNodePort; port != 0 && (live.HealthCheckNodePort == 0 || live.HealthCheckNodePort == port) {
		spec["healthCheckNodePort"] = int64(port)
	}
}

func untyped[T ~string](values []T) []any {
	list := make([]any, len(values))
	for i, value := range values {
		list[i] = string(value)
	}
	return list
}

func (s *Step) describeClusterIP() {
	if s.Kind.Name != inventory.Service || text(s.Target, "spec", "clusterIP") != "" || text(s.Target, "spec", "type") == string(corev1.ServiceTypeExternalName) {
		return
	}
	switch {
	case len(ptr.Deref(s.addresses, inventory.Addresses{}).ClusterIPs) == 0:
		s.say("the Service comes back with a new cluster IP")
	case s.clusterIPTaken:
		s.say("the Service comes back with a new cluster IP, because the one that was chosen for it is taken")
	default:
		s.say("the Service gets the cluster IP that was chosen for it if that is free, and otherwise a new one")
	}
}

// GiveUpClusterIP stops asking for a chosen cluster IP that the error refuses, and reports whether it did.
// A dry-run does not find out that one is taken, so failing here would leave a rollback half done.
func (s *Step) GiveUpClusterIP(err error, includeSecrets bool) bool {
	if s.addresses == nil || s.clusterIPTaken || !refuses(err, func(field string) bool { return strings.HasPrefix(field, "spec.clusterIP") }) {
		return false
	}
	s.clusterIPTaken = true
	s.decide(includeSecrets)
	return true
}
