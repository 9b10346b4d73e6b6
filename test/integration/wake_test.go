package integration

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// refusedSource is a GitOps object whose status quotes a message, in the shape that its tool gives it.
func refusedSource(kind, name, message string) string {
	status := `{conditions: [{type: Ready, message: ` + message + `}]}`
	if kind == "Application" {
		status = `{operationState: {phase: Failed, syncResult: {resources: [{message: ` + message + `}]}}}`
	}
	apiVersion := map[string]string{
		"Kustomization": "kustomize.toolkit.fluxcd.io/v1", "HelmRelease": "helm.toolkit.fluxcd.io/v2", "Application": "argoproj.io/v1alpha1",
	}[kind]
	return fmt.Sprintf("---\n{apiVersion: %s, kind: %s, metadata: {name: %s}, status: %s}\n", apiVersion, kind, name, status)
}

const getWoken = `get kustomizations,helmreleases,applications.argoproj.io -o 'go-template={{range .items}}` +
	`{{$name := .metadata.name}}{{range $key, $_ := .metadata.annotations}}` +
	`{{if eq $key "reconcile.fluxcd.io/requestedAt" "argocd.argoproj.io/refresh"}}{{$name}};{{end}}{{end}}{{end}}'`

// listRequests returns how often kube-apiserver has listed a resource, in the scope "cluster" or "namespace".
func listRequests(t *testing.T, group, resource, scope string) (total int) {
	t.Helper()
	series := regexp.MustCompile(fmt.Sprintf(`(?m)^apiserver_request_total{.*group=%q,resource=%q,scope=%q.*verb="LIST".*} (\d+)$`, group, resource, scope))
	for _, match := range series.FindAllStringSubmatch(kubectl(t, home).do("get --raw /metrics"), -1) {
		count, err := strconv.Atoi(match[1])
		require.NoError(t, err)
		total += count
	}
	return total
}

func TestToolsAreWokenOnceThePolicyThatRefusedThemHasGone(t *testing.T) {
	t.Parallel()
	installGitOpsCRDs(t)
	namespace := newNamespace(t)
	ending, staying := freeze(t, planSpec(namespace, v1alpha1.BlockCreate)), freeze(t, planSpec(newNamespace(t), v1alpha1.BlockCreate))
	refusal := toJSON(t, kubectl(t, namespace).refused(canary, ending.name))
	other := strings.ReplaceAll(refusal, ending.stored().Status.RenderedPolicies[0], staying.stored().Status.RenderedPolicies[0])
	tools := kubectl(t, newNamespace(t))
	tools.apply(refusedSource("Kustomization", "refused", refusal) + refusedSource("HelmRelease", "release", refusal) +
		refusedSource("Application", "argo", refusal) +
		refusedSource("Kustomization", "still-frozen", other) + refusedSource("Kustomization", "broken", `"some other error"`))
	lists := listRequests(t, "kustomize.toolkit.fluxcd.io", "kustomizations", "cluster")

	ending.cancel()
	tools.awaits(getWoken, "refused;release;argo;")
	tools.apply(refusedSource("Kustomization", "late", refusal)) // A sync that was under way.
	tools.awaits(getWoken, "late;")
	assert.Equal(t, "late;refused;release;argo;", tools.do(getWoken))
	assert.LessOrEqual(t, listRequests(t, "kustomize.toolkit.fluxcd.io", "kustomizations", "cluster")-lists, 2,
		"the informers of Telark and of kube-controller-manager may each list a new kind once")
}

func TestASourceThatTelarkMayNotPatchIsTriedOnce(t *testing.T) {
	t.Parallel()
	installGitOpsCRDs(t)
	namespace, locked := newNamespace(t), unique("locked")
	p, tools := freeze(t, planSpec(namespace, v1alpha1.BlockCreate)), kubectl(t, newNamespace(t))
	refusal := toJSON(t, kubectl(t, namespace).refused(canary, p.name))
	tools.apply(refusedSource("Kustomization", locked, refusal) + strings.ReplaceAll(`---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: NAME}, spec: {
  matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: ["*"], resources: [kustomizations], resourceNames: [NAME], operations: [UPDATE]}]},
  validations: [{expression: "false", reason: Forbidden}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: NAME}, spec: {policyName: NAME, validationActions: [Deny]}}
`, "NAME", locked))
	tools.awaits("label kustomization "+locked+" a=b --dry-run=server", "denied request")

	p.cancel()
	for _, later := range []string{"first", "second"} { // Each makes the controller look at the same policy again.
		tools.apply(refusedSource("Kustomization", later, refusal))
		tools.awaits(getWoken, later+";")
	}
	logged := regexp.MustCompile(`(?m)^.*`+locked+`.*$`).FindAllString(read(t, box.Controllers.Log), -1)
	require.Len(t, logged, 1)
	assert.Contains(t, logged[0], "gitops.flux.allowPatch")
}
