package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	batchv1 "k8s.io/api/batch/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestRoutineChurnMakesNoEntryAndNoSnapshot(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	const (
		runsOnce = `restartPolicy: Never, containers: [{name: a, image: a}]`
		lock     = `{"metadata":{"annotations":{"control-plane.alpha.kubernetes.io/leader":"web-1"}}}`
		puller   = `{apiVersion: v1, kind: Secret, metadata: {name: pull}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}`
	)
	objects := a.creates("dan", puller+`
{apiVersion: v1, kind: ConfigMap, metadata: {name: lock, labels: {app: APP}}, data: {a: b}}
{apiVersion: v1, kind: ConfigMap, metadata: {name: script}}
{apiVersion: batch/v1, kind: Job, metadata: {name: once, labels: {app: APP}}, spec: {suspend: true, ttlSecondsAfterFinished: 3,
  template: {spec: {`+runsOnce+`, volumes: [{name: a, configMap: {name: script}}]}}}}
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: APP}}, template: {metadata: {labels: {app: APP}}, spec: {
  containers: [{name: a, image: a}], imagePullSecrets: [{name: pull}], volumes: [{name: scratch, ephemeral: {volumeClaimTemplate: {metadata: {labels: {app: APP}},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]}}}}`)
	secret, settings, job := objects[0], objects[1], objects[3]
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Len(c, status.Resources, len(objects))
	})
	started := a.records(func() { require.NoError(t, a.merges("dan", job, `{"spec":{"suspend":false}}`)) })
	before := a.synced().Status

	program := "system:serviceaccount:" + a.namespace + ":renewer"
	require.NoError(t, a.merges(program, settings, lock))
	require.NoError(t, a.merges(program, secret, `{"stringData":{".dockerconfigjson":"{\"auths\":{}}"}}`))
	a.creates("dan", `{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, labels: {app: APP}, annotations: {helm.sh/hook: pre-upgrade}}, spec: {template: {spec: {`+runsOnce+`}}}}`)
	a.do("delete pods --wait=false -l app=" + a.name)
	awaitsDeletion(t, &batchv1.Job{}, a.namespace, "once")
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) { assert.Len(c, status.Resources, 3) })

	require.NoError(t, a.merges("erin", secret, `{"stringData":{".dockerconfigjson":"{}"}}`))
	authors := a.authorsAfter(started.Generation, secret)
	delete(authors, "") // Replacing the pod may have changed the health.
	assert.Equal(t, map[string][]string{"Secret/pull": {"erin"}}, authors)
	assert.Len(t, a.synced().Status.Snapshots, len(before.Snapshots)+1)
}
