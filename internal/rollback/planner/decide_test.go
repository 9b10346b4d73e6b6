package planner

import (
	"cmp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A decision has the target that a snapshot and a live object should give. An empty target is the snapshot's.
type decision struct{ kind, stored, live, target, saying string }

func checkDecisions(t *testing.T, cases map[string]decision) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			step := stepOf(t, c.kind, c.stored, c.live)
			step.decide(true)
			assert.Equal(t, manifestOf(t, c.kind, cmp.Or(c.target, c.stored)), step.Target)
			assert.Contains(t, step.Message, c.saying)
			assert.Equal(t, c.saying == "", step.Message == "", step.Message)
			assert.Empty(t, step.Obstacle)
			if step.Current != nil {
				step.Current = step.Target
				step.decide(true)
				assert.False(t, step.Writes(), "a rollback that goes on after a crash would write it again")
			}
		})
	}
}

func service(nodePort, managedFields string) string {
	return "metadata: {" + managedFields + "}, spec: {type: NodePort, ports: [{port: 80, protocol: TCP, nodePort: " + nodePort + "}]}"
}

var (
	chosenPort = owns("helm", `{"f:spec": {"f:ports": {'k:{"port":80,"protocol":"TCP"}': {"f:nodePort": {}}}}}`)
	pickedPort = owns("helm", `{"f:spec": {"f:type": {}}}`)
)

func TestAChosenNodePortComesBackAndAPickedOneDoesNot(t *testing.T) {
	checkDecisions(t, map[string]decision{
		"chosen":                       {"Service", service("30001", chosenPort), service("30002", pickedPort), "", ""},
		"picked":                       {"Service", service("30001", pickedPort), service("30002", pickedPort), service("30002", ""), "keeps the node port 30002"},
		"picked, and now none":         {"Service", service("30001", pickedPort), service("0", ""), service("0", ""), "30001 again if that is free"},
		"chosen, and deleted":          {"Service", service("30001", chosenPort), "", "", "new cluster IP"},
		"no writers, and now chosen":   {"Service", service("30001", ""), service("30002", chosenPort), "", ""},
		"no writers, and now picked":   {"Service", service("30001", ""), service("30002", pickedPort), service("30002", ""), "keeps the node port"},
		"no writers, and then deleted": {"Service", service("30001", ""), "", service("0", ""), "if that is free"},
	})
}

func TestOnlyAPickedNodePortIsGivenUpWhenItIsTaken(t *testing.T) {
	taken := apierrors.NewInvalid(schema.GroupKind{Kind: "Service"}, "web", field.ErrorList{field.Invalid(field.NewPath("spec", "ports").Index(0).Child("nodePort"), 30001, "allocated")})
	asked := func(step Step) any {
		desired, err := step.Desired(false)
		require.NoError(t, err)
		return step.portsOf(desired)[0][nodePort]
	}
	picked, chosen := stepOf(t, "Service", service("30001", pickedPort), ""), stepOf(t, "Service", service("30001", chosenPort), "")
	picked.decide(false)
	chosen.decide(false)
	assert.EqualValues(t, 30001, asked(picked))
	assert.False(t, chosen.GiveUpNodePort(taken, false))
	assert.True(t, picked.GiveUpNodePort(picked.Redact(taken), false))
	assert.False(t, picked.GiveUpNodePort(taken, false))
	assert.Nil(t, asked(picked))
	assert.Contains(t, picked.Message, "30001 is taken")
}

func TestWhatAControllerSteersIsNotOverwritten(t *testing.T) {
	const left = "left to the controller"
	web := func(managedFields, replicas, image, env string) string {
		return "metadata: {" + managedFields + "}, spec: {replicas: " + replicas + ", template: {spec: {containers: [{name: web, image: " + image + ", env: [" + env + "]}]}}}"
	}
	selecting := func(managedFields, selector string) string {
		return "metadata: {" + managedFields + "}, spec: {selector: {" + selector + "}}"
	}
	reloaded := owns("Reloader", `{"f:spec": {"f:template": {"f:spec": {"f:containers": {'k:{"name":"web"}': {"f:env": {".": {}, 'k:{"name":"HASH"}': {".": {}, "f:value": {}}}}}}}}}`)
	const ownsSelector, ownsReplicas = `{"f:spec": {"f:selector": {}}}`, `{"f:spec": {"f:replicas": {}}}`
	const injected = `metadata: {annotations: {service.beta.openshift.io/inject-cabundle: "true"}}, `
	const actions = "rollouts.argoproj.io/managed-alb-actions: 'web:alb/actions.web'"
	route := func(managedFields, path, weight string) string {
		return "metadata: {" + managedFields + "}, spec: {rules: [{matches: [{path: {value: " + path + "}}], backendRefs: [{name: canary, weight: " + weight + "}]}]}"
	}
	checkDecisions(t, map[string]decision{
		"a canary's weights": {"HTTPRoute", route("", "/a", "10"), route(owns("gatewayAPI", `{"f:spec": {"f:rules": {}}}`), "/b", "60"), route("", "/a", "60"), left},
		"a person's weights": {"HTTPRoute", route("", "/a", "10"), route("", "/b", "60"), "", ""},
		"Argo Rollouts' hash": {
			"Service", selecting("", "app: a, rollouts-pod-template-hash: old"), selecting(owns("rollouts-controller", ownsSelector), "app: b, rollouts-pod-template-hash: new"),
			selecting("", "app: a, rollouts-pod-template-hash: new"), left,
		},
		"Flagger's selector":    {"Service", selecting("", "app: a"), selecting(owns("flagger", ownsSelector), "app: a-primary"), selecting("", "app: a-primary"), left},
		"taken from Flagger":    {"Service", selecting(owns("flagger", ownsSelector), "app: a-primary"), selecting(owns("helm", ownsSelector), "app: b"), "", ""},
		"Flagger's replicas":    {"Deployment", web("", "2", "v1", ""), web(owns("flagger", ownsReplicas), "0", "v2", ""), web("", "0", "v1", ""), left},
		"an unknown's replicas": {"Deployment", web("", "2", "v1", ""), web(owns("pipeline", ownsReplicas), "0", "v2", ""), "", ""},
		"Reloader's variable":   {"Deployment", web("", "2", "v1", ""), web(reloaded, "2", "v2", "{name: HASH, value: b}"), web("", "2", "v1", "{name: HASH, value: b}"), left},
		"its stale variable":    {"Deployment", web(reloaded, "2", "v1", "{name: HASH, value: a}"), web("", "2", "v2", ""), web("", "2", "v1", ""), left},
		"a balancer's weights": {
			"Ingress", "metadata: {annotations: {alb/actions.web: '10', alb/actions.own: a}}", "metadata: {annotations: {alb/actions.web: '60', alb/actions.own: b, " + actions + "}}",
			"metadata: {annotations: {alb/actions.web: '60', alb/actions.own: a, " + actions + "}}", left,
		},
		"a cloud's note on a deleted object": {"Ingress", "metadata: {annotations: {ingress.kubernetes.io/url-map: old}}", "", "metadata: {}", left},
		"a CA bundle": {
			"ConfigMap", injected + "data: {service-ca.crt: old, own: a}", injected + "data: {service-ca.crt: new, own: b}", injected + "data: {service-ca.crt: new, own: a}", left,
		},
		"the same key, not injected": {"ConfigMap", "data: {service-ca.crt: old}", "data: {service-ca.crt: new}", "", ""},
		"OpenShift's pull Secret": {
			"ServiceAccount", "imagePullSecrets: [{name: own}, {name: web-dockercfg-old}]", "imagePullSecrets: [{name: web-dockercfg-new}]",
			"imagePullSecrets: [{name: own}, {name: web-dockercfg-new}]", left,
		},
		"a renewed certificate": {
			"Secret", "data: {tls.crt: b2xk}", "metadata: {annotations: {cert-manager.io/certificate-name: web}}, data: {tls.crt: bmV3}",
			"metadata: {annotations: {cert-manager.io/certificate-name: web}}, data: {tls.crt: bmV3}", "renews",
		},
	})
}

func TestTheReplicasAreAnAutoscalersOnlyIfItStays(t *testing.T) {
	const target = "spec: {scaleTargetRef: {kind: Deployment, name: web}}"
	const byKEDA = "metadata: {ownerReferences: [{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: web}]}, " + target
	for name, c := range map[string]struct {
		autoscaler, live string
		action           v1alpha1.RestoreAction
		want             int64
	}{
		"it stays":            {target, "5", v1alpha1.ActionLeave, 5},
		"it is pruned":        {target, "5", v1alpha1.ActionDelete, 2},
		"it was switched off": {target, "0", v1alpha1.ActionLeave, 2},
		"KEDA scaled to zero": {byKEDA, "0", v1alpha1.ActionLeave, 0},
	} {
		steps := []Step{stepOf(t, "Deployment", "spec: {replicas: 2}", "spec: {replicas: "+c.live+"}"), stepOf(t, inventory.HorizontalAutoscaler, "", c.autoscaler)}
		steps[1].Action = c.action
		surround(steps, []autoscalingv2.HorizontalPodAutoscaler{*steps[1].Live.(*autoscalingv2.HorizontalPodAutoscaler)})
		steps[0].decide(false)
		assert.Equal(t, c.want, number(steps[0].Target, "spec", "replicas"), name)
	}
}

func set(whenScaled, more string) string {
	return "spec: {volumeClaimTemplates: [{metadata: {name: data}}], persistentVolumeClaimRetentionPolicy: {whenScaled: " + whenScaled + "}, " + more + "}"
}

func TestNoTargetMakesKubernetesDeleteAClaim(t *testing.T) {
	const kept = "would delete the claims"
	checkDecisions(t, map[string]decision{
		"fewer replicas":             {"StatefulSet", set("Delete", "replicas: 1"), set("Delete", "replicas: 3"), set("Delete", "replicas: 3"), kept},
		"fewer, with the old policy": {"StatefulSet", set("Delete", "replicas: 1"), set("Retain", "replicas: 3"), set("Delete", "replicas: 3"), kept},
		"other ordinals":             {"StatefulSet", set("Delete", "replicas: 3, ordinals: {start: 1}"), set("Delete", "replicas: 3"), set("Delete", "replicas: 3"), kept},
		"during a scale-down":        {"StatefulSet", set("Delete", "replicas: 1"), set("Retain", "replicas: 1") + ", status: {replicas: 3}", set("Retain", "replicas: 1"), "stays Retain"},
		"more replicas":              {"StatefulSet", set("Delete", "replicas: 3"), set("Delete", "replicas: 1"), "", ""},
		"fewer, and retained":        {"StatefulSet", set("Retain", "replicas: 1"), set("Delete", "replicas: 3"), "", ""},
	})
	orphaned := stepOf(t, "StatefulSet", set("Delete", "replicas: 2"), "")
	assert.False(t, orphaned.outsideOrdinals(corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web-1"}}))
	orphaned.around.orphans = orphaned.outsideOrdinals(corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web-2"}})
	orphaned.decide(false)
	assert.Equal(t, manifestOf(t, "StatefulSet", set("Retain", "replicas: 2")), orphaned.Target)

	for limits, want := range map[string]v1alpha1.RestoreAction{"minReplicas: 1, maxReplicas: 2": v1alpha1.ActionSkip, "minReplicas: 3, maxReplicas: 5": v1alpha1.ActionUpdate} {
		const scales = "spec: {scaleTargetRef: {kind: StatefulSet, name: web}, "
		steps := []Step{stepOf(t, inventory.HorizontalAutoscaler, scales+limits+"}", scales+"minReplicas: 3, maxReplicas: 9}"), stepOf(t, "StatefulSet", "", set("Delete", "replicas: 3"))}
		steps[0].decide(false)
		surround(steps, nil)
		steps[0].decide(false)
		assert.Equal(t, want, steps[0].Action, limits)
	}
}

func TestNoTargetHoldsBackItsOwnPods(t *testing.T) {
	partition := func(n string) string {
		return "spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: " + n + "}}}"
	}
	checkDecisions(t, map[string]decision{
		"paused then":          {"Deployment", "spec: {paused: true, replicas: 1}", "spec: {replicas: 2}", "spec: {replicas: 1}", "not paused again"},
		"paused, then deleted": {"Deployment", "spec: {paused: true, replicas: 1}", "", "spec: {replicas: 1}", "not paused again"},
		"paused now":           {"Deployment", "spec: {replicas: 1}", "spec: {paused: true}", "", ""},
		"a higher partition":   {"StatefulSet", partition("3"), partition("1"), partition("1"), "partition stays at 1"},
		"a lower partition":    {"StatefulSet", partition("0"), partition("1"), "", ""},
	})
}

func TestAnImmutableFieldIsKeptOrNamedAsAnObstacle(t *testing.T) {
	claim := func(name, size string) string {
		return "spec: {volumeClaimTemplates: [{metadata: {name: " + name + "}, spec: {resources: {requests: {storage: " + size + "}}}}]}"
	}
	checkDecisions(t, map[string]decision{
		"larger claims":   {"StatefulSet", claim("data", "1Gi"), claim("data", "2Gi"), claim("data", "2Gi"), "spec.volumeClaimTemplates"},
		"sealed since":    {"ConfigMap", "data: {a: b}", "immutable: true, data: {a: b}", "immutable: true, data: {a: b}", "does not let immutable change"},
		"a name, not yet": {"Service", "spec: {clusterIP: None}", "spec: {type: ExternalName}", "", ""},
	})
	for _, c := range []decision{
		{"StatefulSet", claim("data", "1Gi"), claim("logs", "1Gi"), "", "kubectl delete statefulset web -n shop --cascade=orphan"},
		{"Deployment", "spec: {selector: {matchLabels: {a: b}}}", "spec: {selector: {matchLabels: {a: c}}}", "", "spec.selector"},
		{"ConfigMap", "data: {a: b}", "immutable: true, data: {a: c}", "", "kubectl delete configmap web -n shop"},
		{"Secret", "type: Opaque", "type: kubernetes.io/tls", "", "type"},
		{"Service", "spec: {clusterIP: None}", "spec: {clusterIP: 10.0.0.1}", "", "spec.clusterIP"},
	} {
		step := stepOf(t, c.kind, c.stored, c.live)
		step.decide(true)
		assert.Contains(t, step.Obstacle, c.saying)
		assert.Contains(t, step.Message, "will fail before it writes")
	}
}

func TestOnlyAPersonOrAToolWritesAfterARequest(t *testing.T) {
	asked := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for entry, want := range map[string]bool{
		"manager: helm, time: '2030-01-01T12:00:01Z'":                         true,
		"manager: kubectl, subresource: scale, time: '2030-01-01T12:00:01Z'":  true,
		"manager: helm, time: '2030-01-01T12:00:00Z'":                         false,
		"manager: flagger, time: '2030-01-01T12:00:01Z'":                      false,
		"manager: checker, subresource: status, time: '2030-01-01T12:00:01Z'": false,
	} {
		assert.Equal(t, want, stepOf(t, "Deployment", "", "metadata: {managedFields: [{"+entry+"}]}").WrittenAfter(asked), entry)
	}
}

func TestOnlyWhatAPersonOrAToolChangesIsADeviation(t *testing.T) {
	before := manifestOf(t, "Deployment", "spec: {replicas: 2}")
	for live, want := range map[string]int{
		"spec: {replicas: 7}, status: {replicas: 3}":                            0,
		"metadata: {annotations: {autopilot.gke.io/a: b}}, spec: {replicas: 2}": 0,
		"spec: {replicas: 0}":                             1,
		"metadata: {labels: {a: b}}, spec: {replicas: 7}": 1,
	} {
		step := stepOf(t, "Deployment", "", live)
		step.around.autoscaledNow = true
		assert.Len(t, step.Deviation(before), want, live)
	}
}
