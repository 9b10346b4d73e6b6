package integration

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/kyverno"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/test/internal/sandbox"
)

const kyvernoPolicy = "validatingpolicies.policies.kyverno.io"

func needsKyverno(t *testing.T) {
	if !underKyverno {
		t.Skip("this test needs a real Kyverno: make test-kyverno")
	}
}

func (p plan) kyvernoPolicies() []kyverno.ValidatingPolicy {
	var list kyverno.ValidatingPolicyList
	require.NoError(p.t, admin.List(p.t.Context(), &list, client.MatchingLabels{"telark.io/protection-plan": p.name}))
	return list.Items
}

// useEngine changes the engine until the test, which must run alone, ends.
func useEngine(t *testing.T, engine string) {
	t.Cleanup(func() { require.NoError(t, box.Upgrade(context.Background(), box.Values)) })
	require.NoError(t, box.Upgrade(t.Context(), tempFile(t, strings.Replace(read(t, box.Values), "engine: kyverno", "engine: "+engine, 1))))
}

func filterInKyverno(t *testing.T, more string) {
	kubectl(t, "kyverno").do(`patch configmap kyverno -p '{"data":{"resourceFilters":"` + sandbox.KyvernoFilters + more + `"}}'`)
}

func TestKyvernosPoliciesHaveTheReferencesMarksAndAreRepaired(t *testing.T) {
	needsKyverno(t)
	t.Parallel()
	namespace, cluster := newNamespace(t), kubectl(t, home)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	require.Len(t, p.kyvernoPolicies(), 1)
	got := p.kyvernoPolicies()[0]
	assert.Empty(t, p.policies())
	assert.Subset(t, got.Labels, map[string]string{"telark.io/template-id": "block-create", "app.kubernetes.io/managed-by": "telark"})
	assert.Subset(t, got.Annotations, map[string]string{"telark.io/plan-name": p.name, "telark.io/created-by": author, "telark.io/render-hash": got.Name[len(got.Name)-10:]})
	assert.Equal(t, "telark-policy-owner", got.OwnerReferences[0].Name)

	for i, c := range []struct{ command, finding string }{
		{"delete --wait=false POLICY", "the policy was deleted"},
		{`patch POLICY --type=merge -p '{"spec":{"validationActions":["Audit"]}}'`, "the policy was edited"},
		{`patch POLICY --type=merge -p '{"spec":{"evaluation":{"admission":{"enabled":false}}}}'`, "the policy was edited"},
		{`patch POLICY --type=merge -p '{"spec":{"webhookConfiguration":{"timeoutSeconds":1}}}'`, "the policy was edited"},
		{"label POLICY telark.io/protection-plan-", "the policy was edited"},
	} {
		before := len(p.stored().Status.Tampering)
		cluster.do(strings.Replace(c.command, "POLICY", kyvernoPolicy+" "+got.Name, 1))
		p.awaits(func(collect *assert.CollectT, got *v1alpha1.ProtectionPlan) {
			require.Greater(collect, len(got.Status.Tampering), before)
			assert.Equal(collect, c.finding, got.Status.Tampering[before].Finding, i)
			assert.Equal(collect, v1alpha1.PlanHealthHealthy, got.Status.Health)
		})
		awaitsFrozen(t, namespace, p)
	}
	p.cancel()
	assert.Empty(t, p.kyvernoPolicies())
}

func TestKyvernosSettingsThatLetWritesPastStallThePlan(t *testing.T) {
	needsKyverno(t)
	namespace := newNamespace(t)
	p, unconcerned := freeze(t, planSpec(namespace, v1alpha1.BlockCreate)), freeze(t, planSpec(namespace, v1alpha1.BlockExec))
	filterInKyverno(t, " [ReplicaSet,*,*]")
	assert.False(t, isInEffect(p.stalls("the resource filter [ReplicaSet,*,*]")))
	awaitsFrozen(t, namespace, p)
	unconcerned.settles(v1alpha1.PhaseActive)

	kubectl(t, "default").apply(`{apiVersion: policies.kyverno.io/v1, kind: PolicyException, metadata: {name: dave}, spec: {
		policyRefs: [{kind: ValidatingPolicy, name: ` + p.kyvernoPolicies()[0].Name + `}],
		matchConditions: [{name: dave, expression: 'request.userInfo.username == "dave"'}]}}`)
	p.stalls("the PolicyException default/dave")
	filterInKyverno(t, "")
	kubectl(t, namespace).asPrivileged("dave").do("create configmap past")
	kubectl(t, "default").do("delete policyexceptions.policies.kyverno.io dave")
	assert.Len(t, p.settles(v1alpha1.PhaseActive).Status.Enforced, 2)
	kubectl(t, namespace).asPrivileged("erin").refused("create configmap later", p.name)
	p.hasViolations("refused erin CREATE ConfigMap/later block-create 1")
}

func TestKyvernoAndKubeAPIServerTakeAFreezeFromEachOtherWithoutAGap(t *testing.T) {
	needsKyverno(t)
	namespace, now := newNamespace(t), time.Now()
	p := freeze(t, between(planSpec(namespace, v1alpha1.BlockCreate), now, now.Add(time.Hour)))
	stop := watchesForGap(t, namespace)
	has := func(native, kyverno int) {
		t.Helper()
		eventually(t, func(c *assert.CollectT) {
			assert.Equal(c, []int{native, kyverno}, []int{len(p.policies()), len(p.kyvernoPolicies())})
		})
	}
	useEngine(t, "native")
	has(1, 0)

	filterInKyverno(t, " [*/*,"+namespace+",*]")
	useEngine(t, "kyverno")
	p.stalls("keeps its native policies", namespace)
	has(1, 0)
	filterInKyverno(t, "")
	has(0, 1)

	status := p.settles(v1alpha1.PhaseActive).Status
	stop()
	assert.Empty(t, status.Tampering)
	assert.Len(t, status.Enforced, 1)
}

func TestKyvernoTakesBackAnEarlierPolicyWithoutAGap(t *testing.T) {
	needsKyverno(t)
	namespace, cluster := newNamespace(t), kubectl(t, home)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	earlier := p.stored().Status.RenderedPolicies[0]
	// This makes Kyverno late: it cannot remove the earlier policy's webhook, nor put it back.
	const lag = "validatingadmissionpolicy/lag validatingadmissionpolicybinding/lag"
	cluster.apply(`{apiVersion: v1, kind: List, items: [
		{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: lag}, spec: {
			matchConstraints: {resourceRules: [{apiGroups: ["*"], apiVersions: [v1], operations: [UPDATE],
				resources: [validatingwebhookconfigurations], resourceNames: [` + kyverno.WebhookConfiguration + `]}]},
			validations: [{message: lagging, expression: 'request.userInfo.username == "late" ||
				[object, oldObject].all(o, o.?webhooks.orValue([]).exists(w, w.name.endsWith("` + earlier + `")))'}]}},
		{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: lag},
			spec: {policyName: lag, validationActions: [Deny]}}]}`)
	defer cluster.do("delete --ignore-not-found " + lag)
	removeWebhook := `patch validatingwebhookconfiguration ` + kyverno.WebhookConfiguration +
		` -p '{"webhooks":[{"$patch":"delete","name":"vpol.validate.kyverno.svc-fail-finegrained-` + earlier + `"}]}'`
	eventually(t, func(c *assert.CollectT) {
		out, _ := cluster.try(removeWebhook + " --dry-run=server")
		assert.Contains(c, out, "lagging")
	})
	stop := watchesForGap(t, namespace)

	granted := p.except(`{"user":"dave","reason":"outage"}`)
	cluster.as(approver).do(p.action("exceptions", `{"revoke":"`+granted.ID+`"}`))
	ended := func() bool { return p.stored().Status.Exceptions[0].EndedAt != nil }
	assert.Never(t, ended, 3*time.Second, 150*time.Millisecond, "the webhook that was left behind passed for a new one")
	cluster.asPrivileged("late").do(removeWebhook)
	cluster.do("delete " + lag)

	status := p.settles(v1alpha1.PhaseActive).Status
	stop()
	assert.Equal(t, []string{earlier}, status.RenderedPolicies)
	assert.Empty(t, status.Tampering)
	kubectl(t, namespace).asPrivileged("dave").refused(canary, p.name)
}

func TestKyvernoFailsClosedWhileTheClusterHealsItself(t *testing.T) {
	needsKyverno(t)
	w, elsewhere, now := deployWorkloads(t), newNamespace(t), time.Now()
	p := freeze(t, between(planSpec(w.namespace, v1alpha1.BlockAll), now, now.Add(time.Hour)))
	box.Kyverno.Kill()
	t.Cleanup(func() { require.NoError(t, box.Kyverno.Start(context.Background())) })

	w.refused(setImage, "failed calling webhook")
	w.reading(strings.Replace(w.manifests, "web:v1", "web:v2", 1)).refused("apply --force -f -", "failed calling webhook")
	assert.ErrorContains(t, forceWithFlux(t, w.namespace, strings.Replace(w.manifests, "web:v1", "web:v2", 1)), "failed calling webhook")
	assert.Equal(t, "web:v1", w.do(getImage))
	assert.NoError(t, createCanary(t, elsewhere))
	w.do(`patch lease leader -p '{"spec":{"holderIdentity":"a"}}'`)
	w.do(`patch deploy web --subresource=status -p '{"status":{"collisionCount":1}}'`)
	pod := w.do("get pod -l role=web -o jsonpath={.items[0].metadata.name}")
	w.reading(`{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":"` + pod + `"}}`).
		do("create --raw /api/v1/namespaces/" + w.namespace + "/pods/" + pod + "/eviction -f -")
	eventually(t, func(c *assert.CollectT) {
		running := w.do("get pod -l role=web --field-selector=status.phase=Running -o name")
		assert.True(c, running != "" && !strings.Contains(running, pod), running)
	})
	assert.True(t, isInEffect(p.stalls("no pod of Kyverno answers")))

	// Kyverno does this itself when it is scaled to zero.
	kubectl(t, home).do("delete validatingwebhookconfiguration " + kyverno.WebhookConfiguration)
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) { assert.False(c, isInEffect(got)) })
	require.NoError(t, box.Kyverno.Start(t.Context()))
	status := p.settles(v1alpha1.PhaseActive).Status
	assert.Len(t, status.Enforced, 2)
	assert.Equal(t, "the engine had stopped applying it", status.Tampering[0].Finding)
	awaitsFrozen(t, w.namespace, p)
}

func TestKyvernosMutationsCostNoAuthorAndNoRollbackWithEitherEngine(t *testing.T) {
	needsKyverno(t)
	for _, engine := range []string{"kyverno", "native"} {
		t.Run(engine, func(t *testing.T) {
			useEngine(t, engine)
			besideAMutator(t, func(a app) {
				a.apply(read(t, "testdata/kyverno-mutations.yaml"))
			})
		})
	}
}

func TestKyvernosOwnPoliciesDoNotHideANativeAnswerToAProbe(t *testing.T) {
	needsKyverno(t)
	useEngine(t, "native")
	cluster, namespace := kubectl(t, home), newNamespace(t)
	cluster.apply(`{apiVersion: policies.kyverno.io/v1, kind: ValidatingPolicy, metadata: {name: roles-need-an-owner}, spec: {
		validationActions: [Deny], validations: [{expression: 'object.metadata.?labels.?owner.hasValue()'}],
		matchConstraints: {resourceRules: [{apiGroups: [rbac.authorization.k8s.io], apiVersions: [v1], resources: [clusterroles], operations: [CREATE]}]}}}`)
	defer cluster.do("delete " + kyvernoPolicy + " roles-need-an-owner")
	cluster.awaits("create clusterrole x --verb=get --resource=pods --dry-run=server", "roles-need-an-owner")

	freeze(t, planSpec(namespace, v1alpha1.BlockCreate)).cancel()
	assert.NoError(t, createCanary(t, namespace))
}

func TestKyvernosRefusalMakesARealFluxDeleteNothing(t *testing.T) {
	needsKyverno(t)
	s, a := gitOpsSuite{startGitServer(t), startFlux(t)}, newApp(t)
	d := s.follow(t, s.tool, a.namespace, "default", map[string]string{appFile: a.release("web:v1")})
	d.shell.do("patch kustomization " + d.name + ` --type=merge -p '{"spec":{"force":true}}'`)
	const getUID = "get deploy web -o jsonpath={.metadata.uid}"
	uid, p := a.do(getUID), freeze(t, planSpec(a.namespace, v1alpha1.BlockUpdate))

	revision := d.push(map[string]string{appFile: a.release("web:v2")})
	d.says("Telark protection plan")
	assert.Equal(t, []string{uid, "web:v1"}, []string{a.do(getUID), a.do(getImage)})
	p.cancel()
	d.isInSync(revision)
	assert.Equal(t, []string{uid, "web:v2"}, []string{a.do(getUID), a.do(getImage)})
}
