package integration

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// operated applies, as an operator would, a custom resource and returns the owner references of its children.
func (a app) operated(kind, resource, owners, spec string) string {
	a.t.Helper()
	a.by(author).apply(fmt.Sprintf("{apiVersion: operators.example.com/v1, kind: %s, metadata: {name: main, ownerReferences: %s}, spec: %s}", kind, owners, spec))
	return fmt.Sprintf("[{apiVersion: operators.example.com/v1, kind: %s, name: main, uid: %s}]", kind, a.do("get "+resource+".operators.example.com main -o jsonpath={.metadata.uid}"))
}

func (a app) child(owners, image string) {
	a.t.Helper()
	a.by("an-operator").apply(fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %s, ownerReferences: %s},
	  spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: db, image: %q}]}}}}`, a.name, owners, image))
}

func TestAnOperatorsApplicationGoesBackToItsCustomResource(t *testing.T) {
	t.Parallel()
	// The plural is irregular, and the second kind is named like one of Kubernetes'. Both are in the chart's ownerKinds.
	installCRD(t, "operators.example.com", "v1", "Database", "databasen")
	installCRD(t, "operators.example.com", "v1", "Service", "services")
	a := newApp(t)
	owners := a.operated("Service", "services", a.operated("Database", "databasen", "[]", `{version: "15", replicas: 1}`), "{}")
	a.child(owners, "db:15")
	found := a.hasReason(v1alpha1.ConditionOwnerTracked, "Tracked")
	assert.Equal(t, v1alpha1.Managed{By: "operator", Owner: v1alpha1.OwnerRef{APIGroup: "operators.example.com", Kind: "Database", Name: "main"}}, found.Spec.Managed)
	assert.Equal(t, map[string]int32{"Database": 1, "Service.operators.example.com": 1, "Deployment": 1}, found.Status.ResourceSummary)
	good := a.synced().Status.History.Generation

	const upgrade = `patch databasen main --type=merge -p '{"spec":{"version":"16"}}'`
	entry := a.changes(author, upgrade)
	assert.Equal(t, []string{"deployment", author, "Database main: version changed from 15 to 16."}, []string{string(entry.ChangeClass), entry.ChangedBy, entry.Summary})
	a.records(func() { a.child(owners, "db:16") })
	assert.Equal(t, v1alpha1.ClassScaling, a.changes(author, `patch databasen main --type=merge -p '{"spec":{"replicas":3}}'`).ChangeClass)

	back := a.action("rollback", fmt.Sprintf(`{"generation":%d}`, good))
	a.as("operator").refused(back, "may not update the Database main")
	record := a.rollsBack(fmt.Sprintf(`{"generation":%d}`, good), v1alpha1.RollbackSuccess)
	results, restored := record.Results, a.entryOf(record).Generation
	assert.JSONEq(t, `{"version":"15","replicas":1}`, a.do("get databasen main -o jsonpath={.spec}"))
	child := results[slices.IndexFunc(results, func(r v1alpha1.RollbackResult) bool { return r.Kind == "Deployment" })]
	assert.Equal(t, v1alpha1.OutcomeSkipped, child.Outcome, child.Message)
	assert.Contains(t, a.do("get deploy -o wide"), "db:16")
	a.refused(back, "no other state of that to go back to")

	spec := planSpec("", v1alpha1.BlockUpdate)
	spec.Scope = appScope(a.name)
	p := freeze(t, spec)
	a.by(author).refused(upgrade, p.name)
	a.by(author).refused("label services.operators.example.com main a=b", p.name)
	p.hasViolations("refused alice UPDATE Database/main block-update 1", "refused alice UPDATE Service/main block-update 1")
	p.cancel()

	a.records(func() { a.do("delete --cascade=foreground databasen main") })
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) { assert.Empty(c, status.Resources) })
	// Not to the first generation: a slow cascade makes several, and they can push its snapshot out.
	a.rollsBack(fmt.Sprintf(`{"generation":%d}`, restored), v1alpha1.RollbackSuccess)
	assert.Equal(t, "database.operators.example.com/main\n", a.do("get databasen,services.operators.example.com,deploy -o name"))
}

func TestAnOwnerThatCannotBeReadIsSaidAndNeedsNoRestart(t *testing.T) {
	t.Parallel()
	installCRD(t, "operators.example.com", "v1", "Queue", "queues")
	a := newApp(t)
	a.child(a.operated("Queue", "queues", "[]", "{}"), "queue:1")
	found := a.hasReason(v1alpha1.ConditionOwnerTracked, "Forbidden")
	assert.Contains(t, toJSON(t, found.Status.Conditions), "add queues.operators.example.com to the chart value applications.ownerKinds")
	assert.Equal(t, "Queue", found.Spec.Managed.Owner.Kind)

	a.do("create clusterrole queues --verb=get,list,watch --resource=queues.operators.example.com")
	a.do("create clusterrolebinding queues --clusterrole=queues --user=" + controllers)
	require.EqualValues(t, 2, a.hasReason(v1alpha1.ConditionOwnerTracked, "Tracked").Status.ResourceCount)

	a.by(controllers).do("delete crd queues.operators.example.com") // Other tests' freezes refuse that to a person.
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Zero(c, status.ResourceSummary["Queue"])
	})
	installCRD(t, "operators.example.com", "v1", "Queue", "queues")
	a.child(a.operated("Queue", "queues", "[]", "{}"), "queue:1")
	a.hasReason(v1alpha1.ConditionOwnerTracked, "Tracked")
}

func TestACapabilityIsClassifiedRolledBackAndFrozen(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, unique("till"))
	a := app{h.shell, h.name, h.namespace}
	h.put(exposing(restPort, ""))
	h.runs()
	assert.Equal(t, "Capability", a.hasReason(v1alpha1.ConditionOwnerTracked, "Tracked").Spec.Managed.Owner.Kind)
	snapshots := a.synced().Status.Snapshots

	edit := `patch cap ` + h.name + ` --type=json -p '[{"op":"replace","path":"/spec/capability/exposes/0/port","value":9000}]'`
	entry := a.changes(author, edit)
	assert.Equal(t, author, entry.ChangedBy)
	assert.Contains(t, entry.Summary, "Capability "+h.name)
	assert.NotEqual(t, v1alpha1.ClassInitial, entry.ChangeClass)
	const getPort = "get service -o jsonpath={.items[0].spec.ports[0].port}"
	a.awaits(getPort, "9000")

	record := a.rollsBack(`{"snapshotID":"`+snapshots[len(snapshots)-1].ID+`"}`, v1alpha1.RollbackSuccess)
	assert.Equal(t, []string{"updated", "skipped"}, []string{outcomes(record)["Capability/"+h.name], outcomes(record)["Service/"+h.name]})
	a.awaits(getPort, "8080")

	spec := planSpec("", v1alpha1.BlockCreate, v1alpha1.BlockUpdate)
	spec.Scope = appScope(a.name)
	p := freeze(t, spec)
	a.by(author).refused(edit, p.name)
	a.by(author).do("delete service,deployment " + h.name)
	h.children()
}

func TestTheConfigMapThatHoldsACapabilitysSpecIsPartOfIt(t *testing.T) {
	t.Parallel()
	h := nameCapability(t, unique("till"))
	a := app{h.shell, h.name, h.namespace}
	h.create(&corev1.ConfigMap{ObjectMeta: h.meta("-spec"), Data: map[string]string{"capability.yaml": exposing(restPort, "")}})
	h.put(`{"specRef":{"configMap":"` + h.name + `-spec"}}`)
	h.runs()
	a.hasReason(v1alpha1.ConditionOwnerTracked, "Tracked")
	snapshots := a.synced().Status.Snapshots

	edit := "patch configmap " + h.name + "-spec -p '" + toJSON(t, map[string]map[string]string{"data": {"capability.yaml": exposing(`{"type":"rest","port":9000}`, "")}}) + "'"
	assert.Equal(t, author, a.changes(author, edit).ChangedBy)
	a.awaits("get service", "9000")
	a.rollsBack(`{"snapshotID":"`+snapshots[len(snapshots)-1].ID+`"}`, v1alpha1.RollbackSuccess)
	a.awaits("get service", "8080")
}
