package integration

import (
	"bufio"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// An installed is one Deployment, which is an installation of an application.
type installed struct {
	app
	release string
}

func install(t *testing.T, name, namespace, release string) installed {
	t.Helper()
	i := deployRelease(t, name, namespace, release)
	i.awaitsInstallation(func(c *assert.CollectT, in v1alpha1.InstallationStatus) { assert.NotEmpty(c, in.LastHealthy) })
	return i
}

func deployRelease(t *testing.T, name, namespace, release string) installed {
	t.Helper()
	i := installed{app{kubectl(t, namespace), name, namespace}, release}
	labels := fmt.Sprintf("{app.kubernetes.io/name: %s, app.kubernetes.io/instance: %s}", name, release)
	i.apply(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, labels: %s}, spec: {selector: {matchLabels: %[2]s},
		template: {metadata: {labels: %[2]s}, spec: {containers: [{name: web, image: "web:v1"}]}}}}`, release, labels))
	return i
}

func (i installed) awaitsInstallation(check func(*assert.CollectT, v1alpha1.InstallationStatus)) (found v1alpha1.InstallationStatus) {
	i.t.Helper()
	i.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		in := status.InstallationNamed(v1alpha1.Installation{Namespace: i.namespace, Release: i.release})
		require.NotNil(c, in)
		found = *in
		check(c, found)
	})
	return found
}

func (i installed) deployment() *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: i.namespace, Name: i.release}}
}

func (i installed) patch(user, spec string) {
	i.t.Helper()
	patch := client.RawPatch(types.StrategicMergePatchType, []byte(`{"spec":`+spec+`}`))
	require.NoError(i.t, clientAs(i.t, user, "system:masters").Patch(i.t.Context(), i.deployment(), patch))
}

func (i installed) image() string {
	d := i.deployment()
	require.NoError(i.t, admin.Get(i.t.Context(), client.ObjectKeyFromObject(d), d))
	return d.Spec.Template.Spec.Containers[0].Image
}

const readingSettings = `{"template":{"spec":{"containers":[{"name":"web","envFrom":[{"configMapRef":{"name":"settings"}}]}]}}}`

func withImage(image string) string {
	return `{"template":{"spec":{"containers":[{"name":"web","image":"` + image + `"}]}}}`
}

func TestEachInstallationHasItsOwnHistoryAndWayBack(t *testing.T) {
	t.Parallel()
	name, shop, staging := unique("app"), newNamespace(t), newNamespace(t)
	orders, billing, trial := install(t, name, shop, "orders"), install(t, name, shop, "billing"), install(t, name, staging, "orders")
	spec := planSpec(shop, v1alpha1.BlockUpdate)
	spec.Mode = v1alpha1.ModeAudit
	p := freeze(t, spec)

	trial.patch("intern", `{"replicas":2}`) // Scaling outranks an image, so in one entry it would name the author.
	orders.patch("sre", withImage("web:bad"))
	billing.patch("sre", withImage("web:good"))
	p.reports(func(c *assert.CollectT, r *v1beta1.PlanReport) {
		var authors []string
		for _, change := range r.Changes {
			if change.ChangeClass != v1alpha1.ClassTopology && change.ChangeClass != v1alpha1.ClassInitial {
				authors = append(authors, change.ChangedBy)
			}
		}
		assert.Equal(c, []string{"sre", "sre"}, authors)
	})

	operator := telark(t, "dan").with("--as-group", "system:masters")
	operator.exits(1, "rollback "+name+" --to previous --yes", "--in", staging)
	operator.exits(1, "rollback "+name+" --to previous --yes --in "+shop, "--release", "billing")
	operator.do("rollback " + name + " --to previous --yes --release orders --app-namespace " + shop)
	assert.Equal(t, []string{"web:v1", "web:good"}, []string{orders.image(), billing.image()})
	assert.NotContains(t, operator.do("history "+name+" --in "+staging, "intern"), "sre")
	operator.exits(1, "history "+name+" --in elsewhere", "does not have the namespace elsewhere")

	require.NoError(t, admin.Delete(t.Context(), billing.deployment()))
	billing.awaitsInstallation(func(c *assert.CollectT, in v1alpha1.InstallationStatus) { assert.NotNil(c, in.AbsentSince) })
	for build := range 5 {
		trial.records(func() { trial.patch("intern", withImage(fmt.Sprint("web:build", build))) })
	}
	operator.do("rollback " + name + " --to previous --yes --release billing")
	assert.Equal(t, []string{"web:v1", "web:good"}, []string{orders.image(), billing.image()})
}

func TestAStuckReleaseIsAnIncidentAndLeavesTheWayBack(t *testing.T) {
	t.Parallel()
	a := install(t, unique("app"), newNamespace(t), "web")
	good := a.stored().Status.Snapshots[0].ID
	a.records(func() { a.patch("dan", withImage("web:broken")) })
	for i := range 2 {
		a.records(func() {
			a.patch("dan", fmt.Sprintf(`{"template":{"metadata":{"annotations":{"kubectl.kubernetes.io/restartedAt":"%d"}}}}`, i))
		})
	}
	a.patch("dan", `{"progressDeadlineSeconds":1}`)
	stuck := a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Equal(c, v1alpha1.HealthDegraded, status.Health.Incident)
	}).Status
	assert.Equal(t, []any{int32(1), "the rollout of Deployment web has passed its progress deadline"}, []any{stuck.Health.ReadyReplicas, stuck.Health.Reason})
	for _, replicas := range []string{"2", "3"} {
		a.records(func() { a.patch("dan", `{"replicas":`+replicas+`}`) })
	}

	operator := telark(t, "dan").with("--as-group", "system:masters")
	assert.Regexp(t, good+" .* last-healthy", operator.do("snapshots "+a.name))
	operator.do("rollback " + a.name + " --to last-healthy --yes")
	assert.Equal(t, "web:v1", a.image())
	recovered := a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) { assert.Empty(c, status.Health.Incident) })
	assert.Equal(t, []int64{1, 1}, []int64{recovered.Status.Metrics.Derived.TotalIncidents, recovered.Status.Metrics.Derived.TotalRecoveries})
}

func TestOneFeedHasTheChangesOfAllApplications(t *testing.T) {
	t.Parallel()
	namespace, viewer := newNamespace(t), telark(t, "viewer")
	cart, search := install(t, unique("app"), namespace, "cart"), install(t, unique("app"), namespace, "search")
	cart.records(func() { cart.patch("dan", withImage("web:v2")) })
	search.records(func() { search.patch("erin", `{"replicas":2}`) })

	feed := func(flags string) (lines []string) {
		var list struct{ Items []v1alpha1.ChangeLogEntry }
		require.NoError(t, json.Unmarshal([]byte(viewer.do("changes --since 2h -o json --in "+namespace+flags)), &list))
		assert.True(t, slices.IsSortedFunc(list.Items, func(a, b v1alpha1.ChangeLogEntry) int { return b.DetectedAt.Compare(a.DetectedAt.Time) }))
		for _, entry := range list.Items {
			lines = append(lines, entry.Release+" "+string(entry.ChangeClass))
		}
		return lines
	}
	assert.ElementsMatch(t, []string{"search scaling", "cart deployment", "search initial", "cart initial"}, feed(""))
	assert.Equal(t, []string{"cart deployment"}, feed(" --by dan"))
	viewer.do("changes --in nowhere", "knows no application in the namespace nowhere")
	viewer.exits(1, "history cart", "is part of the application ")
	viewer.exits(2, "changes --class deploy", "must be one of")

	watch := viewer.command("changes --watch --class deployment --in " + namespace)
	out, err := watch.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, watch.Start())
	defer func() { _, _ = watch.Process.Kill(), watch.Wait() }()
	lines := bufio.NewScanner(out)
	next := func() string { lines.Scan(); return strings.Join(strings.Fields(lines.Text())[1:], " ") }
	assert.Equal(t, "APPLICATION IN GENERATION CLASS BY SUMMARY", next())
	assert.Contains(t, next(), cart.name+" "+namespace+"/cart 2 deployment dan")
	search.patch("erin", withImage("web:v3"))
	assert.Contains(t, next(), search.name+" "+namespace+"/search 3 deployment erin")
}

func TestARollbackOfASharedObjectHasItsRequesterInEveryHistory(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	kubectl(t, namespace).do("create configmap settings --from-literal=colour=blue")
	cart, search := install(t, unique("app"), namespace, "first"), install(t, unique("app"), namespace, "second")
	for _, i := range []installed{cart, search} {
		i.records(func() { i.patch("erin", readingSettings) })
	}
	search.records(func() { cart.changes("erin", editConfig) })
	entry := search.records(func() { cart.rollsBack(`{"to":"previous"}`, v1alpha1.RollbackSuccess) })
	assert.Equal(t, []string{"dan", "ConfigMap settings: key colour changed."}, []string{entry.ChangedBy, entry.Summary})
}

func TestARollbackIntoADeletedNamespaceSaysWhatToRun(t *testing.T) {
	t.Parallel()
	a := install(t, unique("app"), newNamespace(t), "web")
	a.records(func() { a.do("delete namespace " + a.namespace + " --wait=false") })
	awaitsDeletion(t, &corev1.Namespace{}, "", a.namespace)
	telark(t, "").do("diff "+a.name+" --to last-healthy", "kubectl create namespace "+a.namespace)
	createNamespace(t, a.namespace)
	a.rollsBack(`{"to":"last-healthy"}`, v1alpha1.RollbackSuccess)
	assert.Equal(t, "web:v1", a.image())
}

// It runs alone, since the two writes of one release must make one generation.
func TestAReleaseThatChangesASharedObjectIsNotUndoneByAnother(t *testing.T) {
	name, namespace := unique("app"), newNamespace(t)
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "settings"}}
	require.NoError(t, admin.Create(t.Context(), settings))
	orders, billing := install(t, name, namespace, "orders"), install(t, name, namespace, "billing")
	for _, i := range []installed{orders, billing} {
		i.records(func() { i.patch("erin", readingSettings) })
	}
	orders.records(func() { orders.patch("erin", withImage("web:bad")) })
	billing.records(func() {
		settings.Data = map[string]string{"needed": "by billing"}
		require.NoError(t, admin.Update(t.Context(), settings))
		billing.patch("erin", withImage("web:good"))
	})

	record := orders.rollsBack(`{"to":"previous","release":"orders"}`, v1alpha1.RollbackSuccess)
	assert.Equal(t, "web:v1", orders.image())
	assert.Contains(t, resultFor(record, "ConfigMap").Message, "the release billing")
	assert.Equal(t, "by billing", orders.do("get configmap settings -o jsonpath={.data.needed}"))
	orders.entryOf(record)
	billing.rollsBack(`{"to":"previous","release":"billing"}`, v1alpha1.RollbackSuccess)
	assert.Empty(t, orders.do("get configmap settings -o jsonpath={.data.needed}"))
}
