package planner

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/pods"
)

const (
	deployment  = pods.Deployment
	statefulSet = pods.StatefulSet
	daemonSet   = pods.DaemonSet
)

// essential lists, by kind, the immutable fields without which the rest of an object would be wrong.
var essential = map[string][]string{
	deployment:       {"spec.selector"},
	daemonSet:        {"spec.selector"},
	statefulSet:      {"spec.selector", "spec.serviceName"},
	inventory.Secret: {"type"},
}

// keepImmutable keeps the immutable fields that the rest does not depend on. Any other that differs is an obstacle.
func (s *Step) keepImmutable() {
	if s.Current == nil {
		return
	}
	fixed, harmless := slices.Clone(essential[s.Kind.Name]), []string(nil)
	switch s.Kind.Name {
	case inventory.ConfigMap, inventory.Secret:
		if at(s.Current, "immutable") == true {
			fixed, harmless = append(fixed, "data", "binaryData"), []string{"immutable"}
		}
	case inventory.Service:
		types := []string{text(s.Current, "spec", "type"), text(s.Target, "spec", "type")}
		if !slices.Contains(types, string(corev1.ServiceTypeExternalName)) {
			fixed = []string{"spec.clusterIP"} // A manifest has it only if the Service is headless.
		}
		if types[0] == string(corev1.ServiceTypeLoadBalancer) && types[1] == types[0] {
			harmless = []string{"spec.loadBalancerClass"}
		}
	case statefulSet:
		if harmless = []string{"spec.podManagementPolicy"}; slices.Equal(claimNames(s.Current), claimNames(s.Target)) {
			harmless = append(harmless, "spec.volumeClaimTemplates")
		} else {
			fixed = append(fixed, "spec.volumeClaimTemplates")
		}
	}
	if i := slices.IndexFunc(fixed, func(field string) bool { return s.differs(strings.Split(field, ".")...) }); i >= 0 {
		s.Obstacle = fmt.Sprintf("Kubernetes does not let %s change; delete the object with %s, and roll back again", fixed[i], s.deletion())
		s.say("the rollback will fail before it writes anything: %s", s.Obstacle)
		return
	}
	for _, field := range harmless {
		if s.keep(strings.Split(field, ".")...) {
			s.say("Kubernetes does not let %s change, so that stays", field)
		}
	}
}

func claimNames(set *unstructured.Unstructured) []string {
	var names []string
	for _, template := range items(at(set, "spec", "volumeClaimTemplates")) {
		name, _, _ := unstructured.NestedString(template, "metadata", "name")
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// deletion returns the command that deletes the object. A StatefulSet's leaves the pods and the claims.
func (s *Step) deletion() string {
	command := fmt.Sprintf("kubectl delete %s %s -n %s", strings.ToLower(s.Ref.Kind), s.Ref.Name, s.Ref.Namespace)
	switch {
	case s.Kind.Name != statefulSet:
		return command
	case s.differs("spec", "selector"): // The restored one could not adopt them.
		return command + " --cascade=orphan, then its pods"
	}
	return command + " --cascade=orphan"
}
