package integration

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func resultFor(record v1alpha1.RollbackRecord, kind string) (found v1alpha1.RollbackResult) {
	for _, result := range record.Results {
		if result.Kind == kind {
			found = result
		}
	}
	return found
}

// awaitsResource waits until the application has an object, and its latest snapshot is stored.
func (a app) awaitsResource(kind, name string) (latestSnapshot string) {
	a.t.Helper()
	snapshots := a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Contains(c, status.Resources, v1alpha1.ResourceRef{Namespace: a.namespace, Kind: kind, Name: name})
		assert.Zero(c, status.History.PendingSnapshot)
	}).Status.Snapshots
	return snapshots[len(snapshots)-1].ID
}

func TestAStatefulSetGoesBackWithItsClaimsAndItsBadPodIsNamed(t *testing.T) {
	t.Parallel()
	a, dan := newApp(t), telark(t, "dan").with("--as-group", "system:masters")
	a.apply(fmt.Sprintf(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {
		replicas: 1, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}, selector: {matchLabels: {app: %[1]s}},
		template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: db, image: "db:v1"}]}},
		volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`, a.name))
	good := a.awaitsResource("PersistentVolumeClaim", "data-db-0")
	a.do(`patch sts db -p '{"spec":{"replicas":2,"template":{"spec":{"containers":[{"name":"db","image":"db:broken"}]}}}}'`)
	a.awaitsResource("PersistentVolumeClaim", "data-db-1")
	a.awaits("get pod db-1 -o jsonpath={.status.containerStatuses}", "ImagePullBackOff")

	rollBack := "rollback --yes --prune --wait-healthy --to " + good + " " + a.name
	dan.exits(1, rollBack, "StatefulSet/db updated", "keeps its 2 replicas", "never deletes a claim", "will not come up", "kubectl delete pod db-1 -n "+a.namespace)
	a.do("delete pod db-1")
	dan.do(rollBack, "The restored pods are ready")
	assert.Equal(t, "db:v1 db:v1", a.do("get pods -o jsonpath={.items[*].spec.containers[0].image}"))
	assert.Equal(t, "data-db-0 data-db-1", a.do("get pvc -o jsonpath={.items[*].metadata.name}{.items[*].metadata.deletionTimestamp}"))
}

func TestWaitingForPodsTellsOfStaleConfigurationAndOfAFailedPull(t *testing.T) {
	t.Parallel()
	a, dan := deployApp(t), telark(t, "dan").with("--as-group", "system:masters")
	other := unique("other")
	a.do("create deployment " + other + " --replicas=0 --image=other:v1")
	a.do("set env --from=configmap/settings deploy/" + other)
	a.changes("erin", editConfig)
	a.do("delete pods --all")
	dan.exits(1, "rollback --yes --wait-healthy --to 1 "+a.name, "before the rollback", "kubectl rollout restart deployment/web -n "+a.namespace, "read by Deployment/"+other)
	a.entryOf(a.stored().Status.Rollbacks[0])

	bad := a.changes("erin", `patch deploy web -p '{"spec":{"paused":true,"template":{"spec":{"containers":[{"name":"server","image":"web:broken"}]}}}}'`)
	a.changes("erin", `patch deploy web -p '{"spec":{"paused":false,"template":{"spec":{"containers":[{"name":"server","image":"web:v1"}]}}}}'`)
	dan.exits(1, fmt.Sprintf("rollback --yes --wait-healthy --to %d %s", bad.Generation, a.name), "not paused again", "will not come up", "ImagePullBackOff", "web:broken")
}

func TestPruningDeletesWhatJoinedAndCanBeUndone(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.apply(strings.ReplaceAll(`{apiVersion: v1, kind: List, items: [
		{apiVersion: apps/v1, kind: Deployment, metadata: {name: APP-neighbour}, spec: {replicas: 0, selector: {matchLabels: {of: neighbour}},
			template: {metadata: {labels: {of: neighbour}}, spec: {serviceAccountName: shared, containers: [{name: main, image: "other:v1"}]}}}},
		{apiVersion: v1, kind: ServiceAccount, metadata: {name: shared, labels: {app: APP}}},
		{apiVersion: v1, kind: Pod, metadata: {name: bare}, spec: {containers: [{name: main, image: "other:v1", envFrom: [{configMapRef: {name: read}}]}]}},
		{apiVersion: v1, kind: ConfigMap, metadata: {name: read, labels: {app: APP}}},
		{apiVersion: v1, kind: Secret, metadata: {name: token, labels: {app: APP}}},
		{apiVersion: v1, kind: ConfigMap, metadata: {name: since, labels: {app: APP}}, data: {kept: safe}}]}`, "APP", a.name))
	a.do("delete service web")
	a.awaitsResource("ConfigMap", "since")
	const prune = `{"generation":1,"prune":true}`

	first, second := freeze(t, a.planSpec(v1alpha1.BlockDelete)), freeze(t, planSpec(a.namespace, v1alpha1.BlockDelete))
	a.refused(a.action("rollback", prune)+" --dry-run=server", "Forbidden", first.name, second.name)
	var diff v1beta1.Rollback
	require.NoError(t, json.Unmarshal([]byte(a.as("operator").do(a.action("rollback", `{"generation":1,"prune":true,"diffOnly":true}`)+" -o json")), &diff))
	require.Len(t, diff.Status.Obstacles, 3)
	for _, obstacle := range []string{`"operator" may not`, first.name, second.name} {
		assert.Contains(t, strings.Join(diff.Status.Obstacles, "\n"), obstacle)
	}
	assert.Empty(t, a.stored().Status.Rollbacks)
	first.cancel()
	second.cancel()

	record := a.rollsBack(prune, v1alpha1.RollbackSuccess)
	assert.Subset(t, outcomes(record), map[string]string{
		"ConfigMap/since": "deleted", "ServiceAccount/shared": "left", "ConfigMap/read": "left", "Secret/token": "left", "Service/web": "created",
	})
	a.refused("get configmap since", "NotFound")
	entry := a.entryOf(record)
	assert.Equal(t, "dan", entry.ChangedBy)
	assert.Contains(t, toJSON(t, entry.Changes), "ConfigMap/since")
	assert.Empty(t, entry.AlsoChangedBy)

	a.rollsBack(`{"snapshotID":"`+record.SnapshotBefore+`"}`, v1alpha1.RollbackSuccess)
	assert.Equal(t, "safe", a.do("get configmap since -o jsonpath={.data.kept}"))
}

func TestAServiceWhoseNodePortIsTakenComesBackOnAnother(t *testing.T) {
	t.Parallel()
	a, getPort := deployApp(t), "get service web -o jsonpath={.spec.ports[0].nodePort}"
	port := a.do(getPort)
	a.changes("erin", "delete service web")
	a.awaits("create service nodeport other --tcp=80 --node-port="+port, "created")

	record := a.rollsBack(toFirst, v1alpha1.RollbackSuccess)
	assert.Contains(t, resultFor(record, "Service").Message, port+" is taken")
	assert.NotContains(t, []string{"", port}, a.do(getPort))
	assert.Equal(t, "dan", a.entryOf(record).ChangedBy)
}

func TestSomeoneElsesWriteStopsARollbackAndIsKept(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	// With no pods, nothing else has the controllers write the application's status.
	a.apply(strings.Replace(a.manifests(), "replicas: 2", "replicas: 0", 1))
	a.hasReason("Published", "Created")
	a.do(editConfig)
	a.changes("erin", setImage)
	wire := newTripwire(a)

	// The start and two dry-runs come first, and then the ConfigMap is written.
	wire.before(4, func() { a.by("erin").do("set image deploy/web server=web:hotfix") })
	record := a.rollsBack(toFirst, v1alpha1.RollbackFailed)
	assert.Contains(t, record.Error, "Deployment/web was changed during the rollback")
	assert.Equal(t, []string{"updated", "skipped"}, []string{outcomes(record)["ConfigMap/settings"], outcomes(record)["Deployment/web"]})
	assert.Equal(t, "web:hotfix", a.do(getImage))
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Contains(c, toJSON(t, status.History.ChangeLog), "web:hotfix")
		assert.Zero(c, status.History.PendingSnapshot)
	})
	snapshots := a.synced().Status.Snapshots
	assert.Contains(t, a.do("get --raw "+a.snapshotPath(snapshots[len(snapshots)-1].ID)), "web:hotfix")

	wire.before(2, func() { a.do(`patch deploy web --subresource=status -p '{"status":{"collisionCount":1}}'`) })
	a.rollsBack(toFirst, v1alpha1.RollbackSuccess)
}
