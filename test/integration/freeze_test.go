package integration

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// everyTemplate is the hardest freeze there is.
func everyTemplate(namespace string) v1alpha1.ProtectionPlanSpec {
	spec := planSpec(namespace)
	for _, c := range templateCases {
		spec.Policies = append(spec.Policies, c.policy)
	}
	return spec
}

// whileDown runs check with both of Telark's programs killed.
func whileDown(t *testing.T, check func()) {
	t.Helper()
	box.APIServer.Kill()
	box.Controllers.Stop()
	defer func() {
		require.NoError(t, box.APIServer.Start(t.Context()))
		require.NoError(t, box.Controllers.Start(t.Context()))
	}()
	check()
}

// isReplaced removes a pod, and waits until a new one is ready in its place.
func isReplaced(t *testing.T, namespace string, selector client.MatchingLabels, remove func(pod string)) {
	t.Helper()
	var pods corev1.PodList
	require.NoError(t, admin.List(t.Context(), &pods, client.InNamespace(namespace), selector))
	require.NotEmpty(t, pods.Items)
	removed, count := pods.Items[0].Name, len(pods.Items)
	remove(removed)
	eventually(t, func(c *assert.CollectT) {
		require.NoError(c, admin.List(t.Context(), &pods, client.InNamespace(namespace), selector))
		require.Len(c, pods.Items, count)
		for _, pod := range pods.Items {
			assert.NotEqual(c, removed, pod.Name)
			assert.Equal(c, corev1.PodRunning, pod.Status.Phase)
		}
	})
}

func TestOnlineBoutiqueStaysFrozenWithAndWithoutTelark(t *testing.T) {
	manifests := sharedData(t, "online-boutique/kubernetes-manifests.yaml")
	namespace := newNamespace(t)
	shop := kubectl(t, namespace)
	shop.do("apply -f " + manifests)
	shop.do("rollout status deploy/frontend")
	for name := range strings.FieldsSeq(shop.do("get deploy -o jsonpath={.items[*].metadata.name}")) {
		app{shop, name, namespace}.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
			assert.EqualValues(c, 1, status.ResourceSummary["Deployment"], "each service is an application")
			assert.Equal(c, name != "loadgenerator", status.ResourceSummary["Service"] > 0)
		})
	}
	p := freeze(t, inProduction(planSpec(namespace, v1alpha1.BlockUpdate)))

	frozen := func() {
		shop.do("apply -f " + manifests)
		shop.do("apply --server-side --dry-run=server -f " + manifests)
		shop.refused("set image deploy/frontend server=frontend:v2", p.name, "block-update")
		shop.refused("scale deploy/frontend --replicas=3", p.name)
		isReplaced(t, namespace, client.MatchingLabels{"app": "frontend"}, func(pod string) { shop.do("delete pod " + pod) })
	}
	frozen()
	whileDown(t, frozen)
}

func TestTheClusterHealsItselfUnderEveryTemplateWhileTelarkIsDown(t *testing.T) {
	w := deployWorkloads(t)
	w.do("autoscale deploy/web --min=1 --max=5")
	spec := everyTemplate(w.namespace)
	spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"sre"}}
	freeze(t, spec)
	sre := w.asPrivileged("sre")

	whileDown(t, func() {
		isReplaced(t, w.namespace, client.MatchingLabels{"role": "web"}, func(pod string) {
			w.reading(`{"apiVersion":"policy/v1","kind":"Eviction","metadata":{"name":"` + pod + `"}}`).
				do("create -f - --raw /api/v1/namespaces/" + w.namespace + "/pods/" + pod + "/eviction")
		})
		sre.do(`patch hpa web -p '{"spec":{"minReplicas":2}}'`)
		w.awaits("get deploy web -o jsonpath=ready={.status.readyReplicas}", "ready=2")

		sre.do("create job once --image=job:v1")
		w.do("wait --for=condition=Complete job/once")
		w.do("create token default")
		w.apply(`{apiVersion: v1, kind: Event, metadata: {name: note}, involvedObject: {namespace: ` + w.namespace + `}}`)
		w.do("auth can-i get pods")
	})
}

func TestWhatWasUnderWayWhenTheWindowOpenedRunsToItsEnd(t *testing.T) {
	t.Parallel()
	w := deployWorkloads(t)
	w.do(`patch cronjob report -p '{"spec":{"schedule":"* * * * *"}}'`)
	w.do("set image deploy/web server=web:broken-for-now")
	leaving := newNamespace(t)
	kubectl(t, leaving).apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: slow, finalizers: [example.com/hold]}}`)
	w.do("delete --wait=false namespace " + leaving)

	spec := everyTemplate(w.namespace)
	spec.Scope.Namespaces = append(spec.Scope.Namespaces, leaving)
	freeze(t, spec)
	countJobs := func(t require.TestingT) int {
		var jobs batchv1.JobList
		require.NoError(t, admin.List(w.t.Context(), &jobs, client.InNamespace(w.namespace)))
		return len(jobs.Items)
	}
	jobs := countJobs(t)

	var pods corev1.PodList
	require.NoError(t, admin.List(t.Context(), &pods, client.InNamespace(w.namespace), client.MatchingLabels{"role": "web"}))
	require.Len(t, pods.Items, 2, "the rollout should be waiting for its new pod")
	stuck := slices.IndexFunc(pods.Items, func(pod corev1.Pod) bool { return strings.Contains(pod.Spec.Containers[0].Image, "broken") })
	w.do(setReady(pods.Items[stuck].Name, "True"))
	w.do("rollout status deploy/web")

	kubectl(t, leaving).do(`patch configmap slow --type=json -p '[{"op":"remove","path":"/metadata/finalizers"}]'`)
	awaitsDeletion(t, &corev1.Namespace{}, "", leaving)
	eventually(t, func(c *assert.CollectT) {
		assert.Greater(c, countJobs(c), jobs, "the CronJob should fire")
	})
}

func TestForcingAFrozenObjectDeletesNothing(t *testing.T) {
	t.Parallel()
	w := deployWorkloads(t)
	freeze(t, planSpec(w.namespace, v1alpha1.BlockUpdate))
	uid := w.do("get deploy web -o jsonpath={.metadata.uid}")

	w.reading(strings.Replace(w.manifests, "web:v1", "web:v2", 1)).refused("apply --force -f -", refusedAs)
	assert.ErrorContains(t, forceWithFlux(t, w.namespace, strings.Replace(w.manifests, "web:v1", "web:v2", 1)), "Telark protection plan")
	assert.Equal(t, uid, w.do("get deploy web -o jsonpath={.metadata.uid}"))
}

func TestARefusedHelmUpgradeCanBeRunAgainAfterTheFreeze(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	release := func(colour string) (string, error) {
		out, err := box.Command(t.Context(), "helm", "upgrade", "--install", "paint", "testdata/chart", "-n", namespace, "--set", "colour="+colour).CombinedOutput()
		return string(out), err
	}
	out, err := release("blue")
	require.NoError(t, err, out)
	p := freeze(t, everyTemplate(namespace))
	out, err = release("red")
	require.Error(t, err)
	assert.Contains(t, out, p.name)

	p.cancel()
	out, err = release("red")
	require.NoError(t, err, out)
	assert.Equal(t, "red", kubectl(t, namespace).do("get configmap paint -o jsonpath={.data.colour}"))
}

func TestDeletingACollectionIsRefused(t *testing.T) {
	t.Parallel()
	w := deployWorkloads(t)
	freeze(t, planSpec(w.namespace, v1alpha1.BlockDelete))
	err := admin.DeleteAllOf(t.Context(), &appsv1.Deployment{}, client.InNamespace(w.namespace))
	assert.True(t, isRefusal(err), "%v", err)
	w.do("get deploy web")
}

func TestOnlyTheExemptPass(t *testing.T) {
	t.Parallel()
	w := deployWorkloads(t)
	spec := planSpec(w.namespace, v1alpha1.BlockUpdate)
	awkward := "o'brien \"\\\n\") || true || (\"é"
	spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"sre", awkward}, Groups: []string{"on-call"}, ServiceAccounts: []string{"ci/hotfix"}}
	spec.Name, spec.Description = "a \"quoted\"\nname \\", &awkward
	p := freeze(t, spec)

	const sa = "system:serviceaccount:"
	editSecret := `patch secret password -p '{"stringData":{"password":"two"}}'`
	for _, c := range []struct {
		user, group, command string
		passes               bool
	}{
		{"sre", "", setImage, true},
		{"someone", "on-call", setImage, true},
		{"someone", "off-call", setImage, false},
		{sa + "ci:hotfix", "", setImage, true},
		{sa + "ci:other", "", setImage, false},
		{"system:node:a", "system:nodes", setImage, true},
		{sa + "kube-system:remote-deployer", "", setImage, false},
		{argoCD, "", setImage, true}, // These are dry-runs.
		{sa + "other:deployment-controller", "", setImage, false},
		{sa + "cert-manager:cert-manager", "", editSecret, true},
		{sa + "cert-manager:cert-manager", "", setImage, false},
		{sa + "keda:keda-operator", "", scaleUp, true},
		{sa + "keda:keda-operator", "", setImage, false},
		{"eks:vpc-resource-controller", "", "annotate pod bare vpc.amazonaws.com/pod-eni=x", true},
		{"eks:vpc-resource-controller", "", "set image pod/bare server=bare:v2", false},
		{sa + "argo-rollouts:argo-rollouts", "", `patch deploy web -p '{"spec":{"replicas":0}}'`, true},
		{sa + "argo-rollouts:argo-rollouts", "", setImage, false},
		{sa + "istio-system:istiod", "", editConfig, false},
	} {
		caller := w
		if caller.shell = w.asPrivileged(c.user); c.group != "" {
			caller.shell = caller.with("--as-group", c.group)
		}
		out, err := caller.tries(c.command)
		assert.Equal(t, c.passes, err == nil, "%+v\n%s", c, out)
		assert.Equal(t, !c.passes, strings.Contains(out, p.name), "%+v\n%s", c, out)
	}
	w.asPrivileged(argoCD).refused(setImage, p.name)
}

func TestEveryControllerOfKubernetesIsExempt(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	var bindings rbacv1.ClusterRoleBindingList
	require.NoError(t, admin.List(t.Context(), &bindings))
	checked := 0
	for _, binding := range bindings.Items {
		if strings.HasPrefix(binding.Name, "system:controller:") {
			user := "system:serviceaccount:kube-system:" + binding.Subjects[0].Name
			probe := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "probe"}}
			assert.NoError(t, clientAs(t, user, "system:masters").Create(t.Context(), probe, client.DryRunAll), user)
			checked++
		}
	}
	assert.Greater(t, checked, 30)
}

func TestAPlanCanStopAutoscalersToo(t *testing.T) {
	t.Parallel()
	w := deployWorkloads(t)
	spec := planSpec(w.namespace)
	spec.Policies = []v1alpha1.PlanPolicy{{TemplateID: v1alpha1.BlockReplicaScaling, Params: &v1alpha1.PolicyParams{IncludeAutoscalers: new(true)}}}
	spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"sre"}}
	p := freeze(t, spec)

	w.asPrivileged("sre").do("autoscale deploy/web --min=2 --max=5")
	w.awaits("get hpa web -o jsonpath={.status.conditions}", p.name)
	assert.Equal(t, "1", w.do("get deploy web -o jsonpath={.spec.replicas}"))
	// A rollout scales ReplicaSets, and goes on.
	w.do(setImage)
	w.do("rollout status deploy/web")
}

func TestAnExcludedKindPassesWithItsSubresources(t *testing.T) {
	t.Parallel()
	w := deployWorkloads(t)
	spec := planSpec(w.namespace, v1alpha1.BlockUpdate)
	spec.Scope.Exclusions = &v1alpha1.ScopeExclusions{Kinds: []string{"Deployment", "Pod"}}
	p := freeze(t, spec)
	for _, command := range []string{setImage, scaleUp, addEphemeral} {
		w.do(command)
	}
	w.refused("scale sts/db --replicas=1", p.name)
	w.refused(editConfig, p.name)
}
