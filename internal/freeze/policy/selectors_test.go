package policy

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// connected is a plan for an application with pods, a Service and a ServiceAccount.
func connected() Plan {
	plan := planOf(v1alpha1.BlockAll).forApplication("store-front", "shop/Deployment/web", "shop/StatefulSet/db", "shop/Service/web", "shop/ServiceAccount/web", "bank/ConfigMap/a")
	plan.Scope = plan.Scope.Selecting(
		[]v1alpha1.LabelSet{{Namespace: "shop", Labels: map[string]string{"tier": "web", "team": "a", "app.kubernetes.io/instance": "prod"}}},
		[]v1alpha1.LabelSet{{Namespace: "shop", Labels: map[string]string{"tier": "web", "team": "a"}}},
	)
	return plan
}

func TestAPlanCoversWhateverSelectsItsApplicationsPods(t *testing.T) {
	policies := policiesOf(t, connected())
	for selector, want := range map[string]bool{
		"{}":                                  true,
		"{matchLabels: {tier: web}}":          true,
		"{matchLabels: {tier: web, team: b}}": false,
		"{matchLabels: {tier: web, pod-template-hash: a}}":                                    true,
		"{matchExpressions: [{key: tier, operator: In, values: [db, web]}]}":                  true,
		"{matchExpressions: [{key: tier, operator: NotIn, values: [web]}]}":                   false,
		"{matchExpressions: [{key: other, operator: NotIn, values: [web]}]}":                  true,
		"{matchExpressions: [{key: team, operator: Exists}]}":                                 true,
		"{matchLabels: {tier: web}, matchExpressions: [{key: team, operator: DoesNotExist}]}": false,
	} {
		for kind, field := range map[string]string{"NetworkPolicy": "podSelector", "PodDisruptionBudget": "selector"} {
			write := create(kind, fmt.Sprintf("spec: {%s: %s}", field, selector))
			assert.Equal(t, want, strings.HasPrefix(refusalOf(t, policies, write), "Telark"), "%s %s", kind, selector)
			assertAllowed(t, policies, requests{"in another namespace": write.in("bank")})
		}
	}
	service := func(selector string) request {
		return create("Service", "spec: {selector: {"+selector+"}}").named("new")
	}
	assertRefused(t, policies, requests{
		"a Service":            service("tier: web"),
		"one for a single pod": service("statefulset.kubernetes.io/pod-name: db-0"),
		"ceasing to select":    update("Service", "spec: {selector: {tier: web}}", "spec: {selector: {tier: db}}").named("new"),
		"a mesh's resource":    create("Database", "spec: {workloadSelector: {labels: {team: a}}}"),
	})
	assertAllowed(t, policies, requests{
		"another's Service":    service("tier: db"),
		"one for another pod":  service("statefulset.kubernetes.io/pod-name: cache-0"),
		"one with no selector": service(""),
	})
}

func TestAPlanCoversWhateverJoinsOrPointsAtItsApplication(t *testing.T) {
	policies := policiesOf(t, connected())
	writes := func(tier, name string) requests {
		labels := withLabels("tier: " + tier + ", team: a")
		return requests{
			"a pod":          create("Pod", labels),
			"a workload":     create("Deployment", "spec: {template: {"+labels+"}}").named("new"),
			"Endpoints":      create("Endpoints", "").named(name),
			"a slice":        create("EndpointSlice", withLabels("kubernetes.io/service-name: "+name)),
			"an Ingress":     create("Ingress", "spec: {rules: [{}, {http: {paths: [{backend: {service: {name: "+name+"}}}]}}]}"),
			"a route":        create("HTTPRoute", "spec: {rules: [{backendRefs: [{name: "+name+"}]}]}"),
			"a role binding": remove("RoleBinding", "subjects: [{kind: ServiceAccount, name: "+name+"}]"),
			"a hook": create("Job", "metadata: {annotations: {helm.sh/hook: pre-upgrade}, labels: {app.kubernetes.io/instance: "+
				map[string]string{"web": "prod", "cart": "other"}[name]+"}}"),
		}
	}
	assertRefused(t, policies, writes("web", "web"))
	assertAllowed(t, policies, writes("cart", "cart"))
}
