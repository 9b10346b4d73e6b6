//go:build upgrade

package integration

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// churning is an application of which the latest release tracks too much: a leader lock, a hook and a pod's claim.
type churning struct {
	app
	lock *unstructured.Unstructured
	// target is a generation whose snapshot has all of those, and last is the latest before the upgrade.
	target, last int64
}

func newChurning(t *testing.T) churning {
	const disk = `spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}`
	c := churning{app: newApp(t)}
	c.lock = c.creates("dan", `{apiVersion: v1, kind: ConfigMap, metadata: {name: lock, labels: {app: APP}, annotations: {control-plane.alpha.kubernetes.io/leader: stale}}, data: {a: b}}
{apiVersion: v1, kind: ConfigMap, metadata: {name: script}}
{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, labels: {app: APP}, annotations: {helm.sh/hook: pre-upgrade}},
  spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}], volumes: [{name: a, configMap: {name: script}}]}}}}
{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, labels: {app: APP}}, spec: {replicas: 0, selector: {matchLabels: {of: db}},
  template: {metadata: {labels: {of: db}}, spec: {containers: [{name: a, image: a}]}}, volumeClaimTemplates: [{metadata: {name: data}, `+disk+`}]}}
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: APP}}, template: {metadata: {labels: {app: APP}},
  spec: {containers: [{name: a, image: a}], volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {metadata: {labels: {app: APP}}, `+disk+`}}}]}}}}`)[0]
	snapshots := c.awaitsStatus(func(collect *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Len(collect, status.Resources, 6)
		assert.Equal(collect, v1alpha1.HealthHealthy, status.Health.Status)
	}).Status.Snapshots
	c.target = snapshots[len(snapshots)-1].Generation
	c.last = c.records(func() {
		require.NoError(t, c.merges("dan", c.lock, `{"metadata":{"annotations":{"control-plane.alpha.kubernetes.io/leader":"fresh"}},"data":{"a":"c"}}`))
	}).Generation
	return c
}

func (c churning) dropsItsChurn() {
	status := c.synced().Status
	assert.Equal(c.t, c.last, status.History.Generation, "%+v", status.History.ChangeLog)
	assert.Equal(c.t, map[string]int32{"ConfigMap": 1, "Deployment": 1, "StatefulSet": 1}, status.ResourceSummary)

	record := c.rollsBack(fmt.Sprintf(`{"generation":%d}`, c.target), v1alpha1.RollbackSuccess)
	assert.Equal(c.t, map[string]string{
		"ConfigMap/lock": "updated", "ConfigMap/script": "unchanged", "Deployment/web": "unchanged", "StatefulSet/db": "unchanged",
	}, outcomes(record))
	assert.Equal(c.t, "b fresh", c.do(`get configmap lock -o 'jsonpath={.data.a} {.metadata.annotations.*}'`))
}
