package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/platform/testneeds"
)

func TestTheCapabilityQuickstartWorksUnedited(t *testing.T) {
	t.Parallel()
	reference := read(t, testneeds.Shared(t, box.Root, "reference/capability.txt"))
	_, quickstart, _ := strings.Cut(reference, "\nQuickstart¶\n")
	quickstart, _, _ = strings.Cut(quickstart, "kubectl port-forward")
	setUp, wait, found := strings.Cut(quickstart, "kubectl wait")
	require.True(t, found)
	dir := t.TempDir()
	run := func(commands string) {
		cmd := exec.CommandContext(t.Context(), "bash", "-euc", commands)
		cmd.Dir, cmd.Env = dir, append(box.Command(t.Context(), "kubectl").Env, "PATH="+filepath.Join(box.Dir, "bin")+":"+os.Getenv("PATH"))
		out, err := cmd.CombinedOutput()
		require.NoError(t, err, "%s", out)
	}
	h := capabilityHandle{kubectl(t, "default"), "default", "my-capability"}
	t.Cleanup(func() { h.do("delete --ignore-not-found cap/my-capability configmap/my-spec") })

	run(setUp)
	// kubectl wait fails at once if no pod matches yet. A person is slower than a pod is made.
	h.awaits("get pods -l naftiko.io/capability="+h.name, h.name)
	run("kubectl wait" + wait)

	h.do("wait cap/my-capability --for=condition=Ready")
	assert.Regexp(t, `NAME +LABEL +PHASE +ENDPOINT +AGE\nmy-capability +My Capability +Running +http://my-capability.default.svc.cluster.local:3001 `, h.do("get cap"))
	assert.Equal(t, read(t, filepath.Join(dir, "my-spec.yaml")), childOf[corev1.ConfigMap](h, "-engine").Data["capability.yaml"])
	assert.Equal(t, "rest control 3001 9090", h.do("get service my-capability -o 'jsonpath={.spec.ports[*].name} {.spec.ports[*].port}'"))
}

func TestACapabilityFollowsItsSources(t *testing.T) {
	t.Parallel()
	h, text := nameCapability(t, "stock"), read(t, "testdata/capability.yaml")
	h.put(`{"specRef":{"configMap":"stock-spec","key":"stock.yaml"}}`)
	failed := h.becomes("MissingSource", `ConfigMap "stock-spec" does not exist`)
	assert.Equal(t, status.FailedStatus, kstatus(t, failed))
	source := &corev1.ConfigMap{ObjectMeta: h.meta("-spec")}
	h.create(source)
	h.becomes("MissingSource", `ConfigMap "stock-spec" has no key "stock.yaml"`)
	write := func(into *corev1.ConfigMap, key, text string) {
		patch := toJSON(t, map[string]map[string]string{"data": {key: text}})
		require.NoError(t, admin.Patch(t.Context(), into, client.RawPatch(types.MergePatchType, []byte(patch))))
	}
	write(source, "stock.yaml", text)
	h.becomes("MissingSource", `ConfigMap "stock-imports" does not exist`)
	imports := &corev1.ConfigMap{ObjectMeta: h.meta("-imports"), Data: map[string]string{"prices.yaml": "first"}}
	h.create(imports)
	h.becomes("MissingSource", `Secret "stock-bind-vault" does not exist`)
	secret := &corev1.Secret{ObjectMeta: h.meta("-bind-vault")}
	h.create(secret)
	h.becomes("MissingSource", `Secret "stock-bind-vault" has no key "tokens.yaml"`)
	secret.StringData = map[string]string{"tokens.yaml": "a: b"}
	require.NoError(t, admin.Update(t.Context(), secret))

	running := h.runs()
	assert.Equal(t, status.CurrentStatus, kstatus(t, running))
	assert.Equal(t, []string{"Running", "Stock levels", "premium", "http://stock." + h.namespace + ".svc.cluster.local:80"},
		[]string{string(running.Status.Phase), running.Status.Label, running.Status.Tier, running.Status.Endpoint})
	assert.Equal(t, text, childOf[corev1.ConfigMap](h, "-engine").Data["capability.yaml"])
	assert.Equal(t, "stock."+h.namespace+".localhost", childOf[networkingv1.Ingress](h, "").Spec.Rules[0].Host)
	deployment := childOf[appsv1.Deployment](h, "")
	assert.EqualValues(t, 2, *deployment.Spec.Replicas)

	write(imports, "prices.yaml", "second")
	deployment = h.rollsFrom(deployment)
	write(source, "stock.yaml", "info: [unclosed")
	assert.Equal(t, running.Status.Endpoint, h.becomes("InvalidSpec", "yaml: line 1").Status.Endpoint)
	assert.Equal(t, text, childOf[corev1.ConfigMap](h, "-engine").Data["capability.yaml"])
	write(source, "stock.yaml", strings.Replace(text, "[public]", "[internal]", 1))
	h.rollsFrom(deployment)
	h.awaits("get ingress", "No resources found")
	h.runs()
}

func TestACapabilityServesAPortThatItImports(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, "till")
	imports := &corev1.ConfigMap{ObjectMeta: h.meta("-imports"), Data: map[string]string{"ports.yaml": "exposes: []"}}
	h.create(imports)
	h.put(`{"info":{"display":"Till","description":"Sells"},"capability":{"exposes":[{"import":"sales","from":"./ports.yaml"}]}}`)
	h.becomes("InvalidSpec", `"sales" is not a namespace that /data/ports.yaml exposes`)

	imports.Data["ports.yaml"] = "exposes: [{namespace: sales, type: rest, port: 8085}]"
	require.NoError(t, admin.Update(t.Context(), imports))
	assert.Equal(t, "http://till."+h.namespace+".svc.cluster.local:8085", h.runs().Status.Endpoint)
	assert.Equal(t, "rest 8085", h.do("get service till -o 'jsonpath={.spec.ports[*].name} {.spec.ports[*].port}'"))
}

func TestAnInlineCapabilityKeepsUnknownFieldsAndPassesOnNoMetadata(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, "opening-hours")
	h.do("create rolebinding editors --clusterrole=edit --user=erin")
	example := read(t, "../../artifacts/examples/capability.yaml") + "  novel: {big: 9007199254740993, word: 'no', none: null, empty: []}\n"
	h.as("erin").reading(strings.Replace(example, "metadata:\n", "metadata:\n  labels: {tracked: git}\n  annotations: {tracked: git}\n", 1)).awaits("create -f -", "created")
	owner := h.runs()

	given, err := yaml.YAMLToJSON([]byte(childOf[corev1.ConfigMap](h, "-engine").Data["capability.yaml"]))
	require.NoError(t, err)
	assert.JSONEq(t, toJSON(t, owner.Spec), string(given))
	assert.Contains(t, string(given), `"novel":{"big":9007199254740993,"empty":[],"none":null,"word":"no"}`)
	for _, child := range h.children() {
		assert.Equal(t, map[string]string{"naftiko.io/capability": h.name, "app.kubernetes.io/name": h.name}, child.GetLabels())
		assert.NotContains(t, child.GetAnnotations(), "tracked")
		assert.True(t, metav1.IsControlledBy(child, owner))
	}

	h.do("delete cap opening-hours --cascade=foreground")
	h.awaits("get deploy,service,hpa,configmap,pods -l naftiko.io/capability", "No resources found")
}

func TestACapabilitysChildrenAreRepairedAndOtherwiseLeftAlone(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, "till")
	h.put(exposing(`{"type":"rest","port":8080,"tags":["public"]}`, ""))
	h.runs()
	original := childOf[appsv1.Deployment](h, "")
	for _, child := range append(h.children(), childOf[networkingv1.Ingress](h, "")) {
		require.NoError(t, admin.Delete(t.Context(), child))
	}
	h.children()
	childOf[networkingv1.Ingress](h, "")

	h.do(`patch configmap till-engine -p '{"data":{"capability.yaml":"edited"}}'`)
	h.do(`patch service till -p '{"metadata":{"labels":{"naftiko.io/capability":null}},"spec":{"type":"NodePort"}}'`)
	h.do(`patch hpa till -p '{"spec":{"maxReplicas":99}}'`)
	h.do(`patch deploy till -p '{"spec":{"replicas":3,"template":{"spec":{"containers":[{"name":"extra","image":"extra"}]}}}}'`)
	childOf(h, "-engine", func(c *assert.CollectT, got *corev1.ConfigMap) {
		assert.Contains(c, got.Data["capability.yaml"], "Till")
	})
	childOf(h, "", func(c *assert.CollectT, got *corev1.Service) {
		assert.Equal(c, corev1.ServiceTypeClusterIP, got.Spec.Type)
		assert.Equal(c, "till", got.Labels["naftiko.io/capability"])
	})
	childOf(h, "", func(c *assert.CollectT, got *autoscalingv2.HorizontalPodAutoscaler) {
		assert.EqualValues(c, 4, got.Spec.MaxReplicas)
	})
	childOf(h, "", func(c *assert.CollectT, got *appsv1.Deployment) {
		assert.Equal(c, original.Spec.Template, got.Spec.Template)
		assert.EqualValues(c, 3, *got.Spec.Replicas)
	})
	h.do("scale deploy till --replicas=0")
	childOf(h, "", func(c *assert.CollectT, got *appsv1.Deployment) { assert.EqualValues(c, 1, *got.Spec.Replicas) })
	h.do("rollout restart deploy till")

	// The status is wiped to see when the annotation's pass is over.
	h.do("rollout status deploy till")
	h.runs()
	before := h.children()
	h.do(`patch cap till --subresource=status --type=merge -p '{"status":{"conditions":null}}'`)
	h.do("annotate cap till reconcile-at=1")
	h.runs()
	after := h.children()
	assert.Equal(t, before[0], after[0])
	assert.Equal(t, before[1].GetGeneration(), after[1].GetGeneration())
	assert.Equal(t, before[2], after[2])
	assert.Contains(t, after[1].(*appsv1.Deployment).Spec.Template.Annotations, "kubectl.kubernetes.io/restartedAt")
}

func TestACapabilityFollowsItsClass(t *testing.T) {
	t.Parallel()
	h, class := nameCapability(t, "till"), unique("tier")
	h.put(exposing(restPort, ""))
	h.do("label cap till naftiko.io/tier=" + class)
	assert.Equal(t, "standard", h.runs().Status.Tier)
	has := func(cpu string, most int32) {
		t.Helper()
		childOf(h, "", func(c *assert.CollectT, got *appsv1.Deployment) {
			assert.Equal(c, cpu, got.Spec.Template.Spec.Containers[0].Resources.Requests.Cpu().String())
		})
		childOf(h, "", func(c *assert.CollectT, got *autoscalingv2.HorizontalPodAutoscaler) {
			assert.Equal(c, most, got.Spec.MaxReplicas)
		})
	}

	h.apply(`{apiVersion: naftiko.io/v1alpha3, kind: CapabilityClass, metadata: {name: ` + class + `}, spec: {resources: {requests: {cpu: 30m}}}}`)
	has("30m", 4)
	h.refused("patch capclass "+class+` --type=merge -p '{"spec":{"hpa":{"minReplicas":8,"maxReplicas":7}}}'`, "must not exceed")
	h.do("patch capclass " + class + ` --type=merge -p '{"spec":{"hpa":{"minReplicas":1,"maxReplicas":7}}}'`)
	has("30m", 7)
	h.do("delete capclass " + class)
	has("250m", 4)

	h.put(strings.Replace(exposing(restPort, ""), `"info":{`, `"info":{"labels":{"naftiko.io/tier":"dev"},`, 1))
	has("50m", 2)
}
