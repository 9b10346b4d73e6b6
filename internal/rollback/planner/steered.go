package planner

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/pods"
)

const (
	rolloutsMark     = "argo-rollouts.argoproj.io/managed-by-rollouts"
	rolloutsSelector = "rollouts-pod-template-hash"
	// rolloutsActions starts the annotations that list which other annotations of an Ingress hold a canary's weights.
	rolloutsActions = "rollouts.argoproj.io/managed-alb-"
	gatewayGroup    = "gateway.networking.k8s.io"
	canaryLabel     = "rollouts.argoproj.io/gatewayapi-canary"
)

// controllerKeys starts the labels and annotations in which controllers note what they have allocated or done.
var controllerKeys = []string{
	rolloutsMark, rolloutsActions, "rollouts.argoproj.io/gatewayapi-",
	inventory.LeaderAnnotation, "kubernetes.io/service-account.uid", "kubernetes.io/legacy-token-",
	"autopilot.gke.io/", "cloud.google.com/neg-status",
	"ingress.kubernetes.io/backends", "ingress.kubernetes.io/forwarding-rule", "ingress.kubernetes.io/https-forwarding-rule",
	"ingress.kubernetes.io/target-proxy", "ingress.kubernetes.io/https-target-proxy", "ingress.kubernetes.io/url-map",
	"ingress.kubernetes.io/redirect-url-map", "ingress.kubernetes.io/ssl-cert", "ingress.kubernetes.io/static-ip",
	"service.kubernetes.io/backend-service", "service.kubernetes.io/firewall-rule", "service.kubernetes.io/healthcheck",
	"service.kubernetes.io/tcp-forwarding-rule", "service.kubernetes.io/udp-forwarding-rule",
	"kubernetes.digitalocean.com/load-balancer-id", "loadbalancer.openstack.org/load-balancer-address",
	"metallb.io/ip-allocated-from-pool", "metallb.universe.tf/ip-allocated-from-pool", "field.cattle.io/publicEndpoints",
	"openshift.io/internal-registry-pull-secret-ref",
	"service.alpha.openshift.io/serving-cert-signed-by", "service.beta.openshift.io/serving-cert-signed-by",
}

// injections maps a label or an annotation of a ConfigMap to the key that a controller then fills with a CA bundle.
var injections = map[string]string{
	"service.beta.openshift.io/inject-cabundle":   "service-ca.crt",
	"config.openshift.io/inject-trusted-cabundle": "ca-bundle.crt",
	"istio.io/config": "root-cert.pem",
}

// rotationMarks are the labels and annotations of Secrets that a controller issues and renews.
var rotationMarks = []string{
	"cert-manager.io/certificate-name", "reconcile.external-secrets.io/data-hash", "reflector.v1.k8s.emberstack.com/reflects",
	"service.beta.openshift.io/originating-service-name", corev1.ServiceAccountNameKey,
}

// keepSteered leaves to controllers what they have set. The snapshot's values of those fields are stale.
func (s *Step) keepSteered() {
	if s.Current != nil && s.rotated() {
		if !reflect.DeepEqual(s.Target.Object, s.Current.Object) {
			s.say("a controller renews this Secret, so it stays as it is")
		}
		s.Target = s.Current.DeepCopy()
		return
	}
	// Zero switches an autoscaler off, unless KEDA has set it.
	if s.Autoscaled && s.Current != nil && (at(s.Current, "spec", "replicas") != int64(0) || s.around.scalesToZero) && s.keep("spec", "replicas") {
		s.say("an autoscaler owns the replicas, which stay at %d although the snapshot has %d", number(s.Current, "spec", "replicas"), number(s.Stored, "spec", "replicas"))
	}
	whole := s.Target.DeepCopy()
	s.keepControllerKeys()
	s.keepControllerFields()
	if s.Kind.Group == gatewayGroup {
		s.keepWeights()
	}
	switch s.Kind.Name {
	case inventory.Service:
		s.keep("spec", "selector", rolloutsSelector)
	case inventory.ServiceAccount:
		s.keepGeneratedPullSecrets()
	case inventory.ConfigMap:
		for mark, key := range injections {
			if marked(s.Target, mark) && (s.Current == nil || marked(s.Current, mark)) {
				s.keep("data", key)
			}
		}
	case inventory.Secret:
		if marked(s.Target, corev1.ServiceAccountNameKey) { // The token of a deleted Secret is void.
			s.keep("data")
		}
	}
	var kept []string
	for _, difference := range change.Diff(s.Ref.Kind, whole.Object, s.Target.Object) {
		kept = append(kept, difference.Path)
	}
	if len(kept) > 0 {
		s.say("left to the controller that sets it: %s", pods.Some(kept))
	}
}

func (s *Step) rotated() bool {
	return s.Kind.Name == inventory.Secret && slices.ContainsFunc(rotationMarks, func(mark string) bool { return marked(s.Current, mark) })
}

func (s *Step) keepControllerKeys() {
	for _, section := range []string{"labels", "annotations"} {
		either := map[string]any{}
		for _, side := range []*unstructured.Unstructured{s.Target, s.Current} {
			found, _ := at(side, "metadata", section).(map[string]any)
			maps.Copy(either, found)
		}
		actions := text(s.Current, "metadata", section, rolloutsActions+"actions") + text(s.Current, "metadata", section, rolloutsActions+"annotations")
		for key := range either {
			holdsWeights := strings.Contains(key, "/actions.") && strings.Contains(actions, key)
			if holdsWeights || slices.ContainsFunc(controllerKeys, func(prefix string) bool { return strings.HasPrefix(key, prefix) }) {
				s.keep("metadata", section, key)
			}
		}
	}
}

// keepGeneratedPullSecrets keeps the pull Secret that OpenShift generates for each ServiceAccount.
func (s *Step) keepGeneratedPullSecrets() {
	split := func(account *unstructured.Unstructured) (chosen, generated []any) {
		for _, secret := range items(at(account, "imagePullSecrets")) {
			if name, _ := secret["name"].(string); strings.HasPrefix(name, s.Ref.Name+"-dockercfg-") {
				generated = append(generated, secret)
			} else {
				chosen = append(chosen, secret)
			}
		}
		return chosen, generated
	}
	wanted, stale := split(s.Target)
	switch chosen, generated := split(s.Current); {
	case reflect.DeepEqual(wanted, chosen):
		s.keep("imagePullSecrets")
	case reflect.DeepEqual(stale, generated):
	case len(wanted)+len(generated) == 0:
		delete(s.Target.Object, "imagePullSecrets")
	default:
		s.Target.Object["imagePullSecrets"] = append(wanted, generated...)
	}
}

// keepWeights keeps the weights of a Gateway API route whose traffic a canary controller shifts.
func (s *Step) keepWeights() {
	live := items(at(s.Current, "spec", "rules"))
	shifted := marked(s.Current, canaryLabel) || s.ownership().controllers.Has(rulesPath)
	for i, rule := range items(at(s.Target, "spec", "rules")) {
		backends := items(rule["backendRefs"])
		if !shifted && !slices.ContainsFunc(backends, func(b map[string]any) bool { return s.around.canaryServices[b["name"]] }) {
			continue
		}
		// The rule at the same place is asked last, because rules may share backends.
		for _, liveRule := range slices.Concat(live, live[min(i, len(live)):min(i+1, len(live))]) {
			current := items(liveRule["backendRefs"])
			if slices.EqualFunc(backends, current, func(a, b map[string]any) bool { return a["name"] == b["name"] && b["weight"] != nil }) {
				for j := range backends {
					backends[j]["weight"] = current[j]["weight"]
				}
			}
		}
	}
}

// marked reports whether a manifest, which may be nil, has a label or an annotation.
func marked(m *unstructured.Unstructured, key string) bool {
	return at(m, "metadata", "labels", key) != nil || at(m, "metadata", "annotations", key) != nil
}
