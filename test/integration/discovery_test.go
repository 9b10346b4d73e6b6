package integration

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestAnApplicationIsDiscoveredWithAllThatItUses(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.do("create configmap unrelated")
	got := a.synced()
	status := got.Status

	assert.Equal(t, v1alpha1.ApplicationSpec{Name: a.name, Managed: v1alpha1.Managed{By: "manual"}}, got.Spec)
	assert.Equal(t, map[string]int32{"ConfigMap": 1, "Secret": 1, "Deployment": 1, "Service": 1, "Ingress": 1}, status.ResourceSummary)
	assert.Equal(t, v1alpha1.NamespaceSummary{Total: 1, Items: []v1alpha1.NamespaceCount{{Name: a.namespace, ResourceCount: 5}}}, status.Namespaces)
	assert.Equal(t, []int32{80, 8080}, status.Ports)
	assert.Equal(t, [][]string{{"web:v1"}, {"PASSWORD", "PLAIN"}, {"settings"}, {"password"}, {"NodePort:TCP:80:8080"}, {"shop.example.com:/cart:web"}},
		[][]string{status.Images, status.EnvVarKeys, status.ConfigMapRefs, status.SecretRefs, status.ServiceMappings, status.IngressRules})
	assert.Equal(t, v1alpha1.WorkloadBaseline{Replicas: 2, Requests: map[string]string{"cpu": "100m"}, Limits: map[string]string{"memory": "64Mi"}},
		status.Metrics.Workloads[0].Baseline)
	assert.Equal(t, "unavailable", status.Metrics.Workloads[0].Usage.Resources.TotalCPU)
	assert.Equal(t, "Created", reasonOf(status.Conditions, "Published"))
	assert.Equal(t, []string{"completed", "operator"}, []string{string(status.LastForceSync.Phase), status.LastForceSync.RequestedBy})

	telark := kubectl(t, home)
	assert.Regexp(t, a.name+` +healthy +2 +2 +1 +initial +admin`, telark.do("get tapp "+a.name))
	telark.awaits("get tcfg default -o jsonpath={.status.cluster.version}", "v1.")
}

func TestPodinfoIsOneApplication(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.name = "podinfo"
	a.do("apply -k " + sharedData(t, "podinfo"))
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Equal(c, map[string]int32{"Deployment": 1, "Service": 1, "HorizontalPodAutoscaler": 1}, status.ResourceSummary)
	})
}

func TestOneNameInSeveralNamespacesIsOneApplication(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.records(func() { kubectl(t, newNamespace(t)).apply(a.manifests()) })
	status := a.stored().Status
	assert.EqualValues(t, 2, status.Namespaces.Total)
	assert.Equal(t, []int64{1, 2}, generationsOf(status.Snapshots))
}

func TestAFileMayDescribeAnApplicationBeforeItExists(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	declare := kubectl(t, home).as(robot).reading(`{apiVersion: telark.io/v1beta1, kind: Application, metadata: {name: ` + a.name + `}, spec: {displayName: Shop}}`)
	declare.do("apply --server-side -f -")
	a.hasReason("Published", "Pending")

	a.apply(a.manifests())
	a.isHealthyAt(1)
	a.changes("dan", "label deploy web app.kubernetes.io/managed-by=Helm helm.sh/chart=my-shop-1.2.3-rc.1")
	before := a.isHealthyAt(2)
	assert.Equal(t, v1alpha1.ApplicationSpec{Name: a.name, DisplayName: new("Shop"), Managed: v1alpha1.Managed{By: "helm", Chart: "my-shop", Version: "1.2.3-rc.1"}}, before.Spec)
	declare.do("apply --server-side -f -")
	assert.Equal(t, before.ResourceVersion, a.stored().ResourceVersion)
}

func TestNamesAreMadeValidAndACollisionIsReported(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	odd := strings.ToUpper(strings.Replace(a.name, "-", "_", 1))
	a.apply(strings.ReplaceAll(a.manifests(), a.name, odd))
	assert.Equal(t, odd, a.hasReason("Complete", "Tracked").Spec.Name)
	a.do("create deployment " + a.name + " --image=other:v1")
	assert.Contains(t, toJSON(t, a.hasReason("Complete", "NameCollision").Status.Conditions), odd)
}

func TestUsageIsSampledWhereMetricsAreServed(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	installCRD(t, "metrics.k8s.io", "v1beta1", "PodMetrics", "pods")
	for _, pod := range []string{"one", "two"} {
		a.apply(`{apiVersion: metrics.k8s.io/v1beta1, kind: PodMetrics, metadata: {name: ` + pod + `, labels: {app: ` + a.name + `}},
			timestamp: "2026-01-01T00:00:00Z", containers: [{name: server, usage: {cpu: 30m, memory: 5Mi}}]}`)
	}
	eventually(t, func(c *assert.CollectT) { // On a busy machine a sample can time out.
		assert.Equal(c, v1alpha1.UsageTotals{TotalCPU: "60m", TotalMemory: "10Mi"}, a.synced().Status.Metrics.Workloads[0].Usage.Resources)
	})
	a.do(`patch pods.metrics.k8s.io two --type=merge -p '{"containers":[{"name":"server","usage":{"memory":"60Mi"}}]}'`)
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, toJSON(t, a.synced().Status.Insights), "over 90% of its limit of 64Mi")
	})
}

func TestVerticalAutoscalersJoinOnceTheyAreInstalled(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	installCRD(t, "autoscaling.k8s.io", "v1", "VerticalPodAutoscaler", "verticalpodautoscalers")
	entry := a.records(func() {
		a.apply(`{apiVersion: autoscaling.k8s.io/v1, kind: VerticalPodAutoscaler, metadata: {name: web}, spec: {targetRef: {kind: Deployment, name: web}}}`)
	})
	assert.Equal(t, "VerticalPodAutoscaler web was added.", entry.Summary)
}

func TestExcludedNamespacesAreHonouredAsTheyChange(t *testing.T) {
	a, telark := deployApp(t), kubectl(t, home)
	telark.do(`patch tcfg default --type=json -p '[{"op":"add","path":"/spec/excludedNamespaces/0","value":"` + a.namespace + `"}]'`)
	assert.Empty(t, a.hasReason("Published", "Pending").Status.Resources)
	telark.do(`patch tcfg default --type=json -p '[{"op":"remove","path":"/spec/excludedNamespaces/0"}]'`)
	assert.Len(t, a.hasReason("Published", "Created").Status.Resources, 5)
}

func TestAnApplicationOutlivesItsWorkloadsForTheRetention(t *testing.T) {
	a := deployApp(t)
	entry := a.changes("dan", "delete deploy web")
	assert.Equal(t, "dan", entry.ChangedBy)
	gone := a.hasReason("Published", "Pending")
	require.Len(t, gone.Status.Snapshots, 1)
	a.do("get --raw " + a.snapshotPath(gone.Status.Snapshots[0].ID))

	withValues(t, "applications: {retention: 1s}")
	telark := kubectl(t, home)
	awaitsDeletion(t, &v1beta1.Application{}, home, a.name)
	telark.awaits("get secrets -l telark.io/snapshot="+strings.TrimPrefix(gone.Status.Snapshots[0].Path, "secret://"), "No resources")
}

func TestALargeApplicationStaysWithinItsCaps(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	create := func(name string, content []byte) {
		require.NoError(t, admin.Create(t.Context(), &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: name, Labels: map[string]string{"app": a.name}},
			BinaryData: map[string][]byte{"blob": content},
		}))
	}
	noise := make([]byte, 1<<20-len("blob"))
	_, _ = rand.Read(noise)
	create("large", noise)
	for i := range 494 {
		create(fmt.Sprint("small-", i), []byte{0, byte(i)})
	}
	a.apply(a.manifests()) // Last, so that the objects make one generation and not many.
	got := a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.EqualValues(c, 500, status.ResourceCount)
		assert.Zero(c, status.History.PendingSnapshot)
	})
	assert.Less(t, len(toJSON(t, got)), 400<<10)
	last := got.Status.Snapshots[len(got.Status.Snapshots)-1]
	assert.True(t, bytes.Contains([]byte(a.do("get --raw "+a.snapshotPath(last.ID))), []byte(toJSON(t, noise))), "the snapshot holds the large value whole")

	for i := range 11 {
		create(fmt.Sprint("large-", i), noise)
	}
	a.hasReason("Snapshotted", "TooLarge")
	a.refused(a.action("rollback", `{"snapshotID":"`+last.ID+`"}`), "more than 16 MiB")
	assert.Equal(t, v1alpha1.ClassDeployment, a.changes("dan", setImage).ChangeClass, "the history goes on")

	for i := range 240 {
		create(fmt.Sprint("more-", i), nil)
	}
	assert.EqualValues(t, 1, a.hasReason("Complete", "TooManyObjects").Status.ResourceSummary["Deployment"])
}

func TestPruningAnApplicationsFileKeepsItsHistory(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.changes("dan", "set image deploy/web server=web:2")
	before := a.isHealthyAt(2)
	for manager, labels := range map[string]string{
		"kustomize-controller": "kustomize.toolkit.fluxcd.io/name: apps",
		"argocd-controller":    "app.kubernetes.io/instance: apps",
		"helm":                 "app.kubernetes.io/managed-by: Helm",
	} {
		tool := kubectl(t, home).as(robot).reading(fmt.Sprintf(
			"{apiVersion: telark.io/v1beta1, kind: Application, metadata: {name: %s, labels: {%s}}, spec: {displayName: Shop}}", a.name, labels))
		tool.do("apply --server-side -f - --field-manager " + manager)
		tool.do("delete -f -")
		after := a.stored()
		assert.Equal(t, before.UID, after.UID, manager)
		assert.Equal(t, before.Spec, after.Spec, manager)
		assert.Equal(t, before.Status.History, after.Status.History, manager)
		assert.Empty(t, after.Labels, manager)
	}

	kubectl(t, home).do("delete tapp " + a.name)
	assert.NotEqual(t, before.UID, a.isHealthyAt(1).UID)
}

func TestHelmInstallsAgainAnApplicationWhoseHistoryOutlivedItsRelease(t *testing.T) {
	t.Parallel()
	for _, flag := range []string{"--server-side=true", "--server-side=false"} {
		a := deployApp(t)
		manifest := fmt.Sprintf("{apiVersion: telark.io/v1beta1, kind: Application, metadata: {name: %s, namespace: %s}, spec: {displayName: Shop}}", a.name, home)
		before := a.stored().UID
		installWithHelm(flag, "--take-ownership")(t, a.namespace, manifest)
		for range 2 {
			output, err := box.Command(t.Context(), "helm", "uninstall", "all", "--namespace", a.namespace).CombinedOutput()
			require.NoError(t, err, string(output))
			installWithHelm(flag)(t, a.namespace, manifest)
			assert.Equal(t, before, a.stored().UID, flag)
			assert.Equal(t, new("Shop"), a.stored().Spec.DisplayName, flag)
		}

		for _, command := range []string{"annotate tapp %s meta.helm.sh/release-name-", "delete tapp %s", "delete tapp %s"} {
			kubectl(t, home).do(fmt.Sprintf(command, a.name))
		}
		assert.NotEqual(t, before, a.isHealthyAt(1).UID, flag)
	}
}
