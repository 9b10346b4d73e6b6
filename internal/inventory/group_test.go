package inventory

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestObjectsJoinByLabelElseByReference(t *testing.T) {
	const mounts = `volumes: [{name: a, configMap: {name: shared}}, {name: b, projected: {sources: [{secret: {name: claimed}}]}}]`
	objects := map[Local]*Object{}
	for line := range strings.Lines(`{kind: Deployment, metadata: {name: a, labels: {app.kubernetes.io/name: Shop_Front, app.kubernetes.io/part-of: x, app: x}}, spec: {template: {metadata: {labels: {tier: web}}, spec: {` + mounts + `}}}}
{kind: Deployment, metadata: {name: b, labels: {app.kubernetes.io/instance: x}}, spec: {template: {metadata: {labels: {app: pods}}, spec: {` + mounts + `}}}}
{kind: StatefulSet, metadata: {name: db, labels: {app.kubernetes.io/instance: data, app.kubernetes.io/component: c}}, spec: {volumeClaimTemplates: [{metadata: {name: disk}}]}}
{kind: CronJob, metadata: {name: own-name}}
{kind: Job, metadata: {name: own-name-1, ownerReferences: [{kind: CronJob, name: own-name}]}}
{kind: ConfigMap, metadata: {name: shared}}
{kind: ConfigMap, metadata: {name: stray, labels: {app: nobody}}}
{kind: ConfigMap, metadata: {name: circle, ownerReferences: [{kind: ConfigMap, name: circle}]}}
{kind: Secret, metadata: {name: claimed, labels: {app: data}}}
{kind: PersistentVolumeClaim, metadata: {name: disk-db-0}}
{kind: Service, metadata: {name: web}, spec: {selector: {tier: web}}}
{kind: Service, metadata: {name: narrower}, spec: {selector: {tier: web, track: canary}}}
{kind: Ingress, metadata: {name: web}, spec: {defaultBackend: {service: {name: web}}}}
{kind: ServiceAccount, metadata: {name: db, labels: {app: data}}}
{kind: RoleBinding, metadata: {name: db, ownerReferences: [{kind: Role, name: reader}]}, subjects: [{kind: ServiceAccount, name: db}], roleRef: {kind: Role, name: reader}}
{kind: RoleBinding, metadata: {name: others}, subjects: [{kind: ServiceAccount, name: db, namespace: other}, {kind: User, name: db}], roleRef: {kind: Role, name: view}}
{kind: RoleBinding, metadata: {name: view, labels: {app: pods}}, roleRef: {kind: ClusterRole, name: view}}
{kind: Role, metadata: {name: reader}}
{kind: Role, metadata: {name: view}}
{kind: PodDisruptionBudget, metadata: {name: web}, spec: {selector: {matchExpressions: [{key: tier, operator: In, values: [web]}]}}}
{kind: PodDisruptionBudget, metadata: {name: none}}
{kind: PodDisruptionBudget, metadata: {name: invalid}, spec: {selector: {matchExpressions: [{key: tier, operator: Odd}]}}}
{kind: HTTPRoute, metadata: {name: web}, spec: {rules: [{backendRefs: [{name: web, port: 80}]}]}}
{kind: TCPRoute, metadata: {name: others}, spec: {rules: [{backendRefs: [{name: web, namespace: other}, {name: web, kind: Bucket}]}]}}
{kind: HorizontalPodAutoscaler, metadata: {name: b}, spec: {scaleTargetRef: {kind: Deployment, name: b}}}`) {
		if o := parsed(t, line); !o.LeftOut {
			objects[o.Local()] = o
		}
	}
	got := map[string]string{}
	for name, members := range Group(objects) {
		for _, o := range members {
			got[name] = strings.TrimSpace(got[name] + " " + o.Kind.Name + "/" + o.Name)
		}
	}
	assert.Equal(t, map[string]string{
		"shop-front": "ConfigMap/shared Deployment/a HTTPRoute/web Ingress/web PodDisruptionBudget/web Service/web",
		"pods":       "ConfigMap/shared Deployment/b HorizontalPodAutoscaler/b RoleBinding/view",
		"data":       "PersistentVolumeClaim/disk-db-0 Role/reader RoleBinding/db Secret/claimed ServiceAccount/db StatefulSet/db",
		"own-name":   "CronJob/own-name",
	}, got)
}

func TestLabelValuesBecomeValidNames(t *testing.T) {
	for value, want := range map[string]string{"web": "web", "My_App": "my-app", "api.v2": "api.v2", "a._b.c": "a--b-c", "a..b": "a--b"} {
		assert.Equal(t, want, applicationName(value))
	}
}

func TestFingerprintsMadeWithAnotherKeyShowNoChange(t *testing.T) {
	assert.True(t, Fingerprint("k1:aa").Differs("k1:bb"))
	assert.False(t, Fingerprint("k1:aa").Differs("k2:bb"))
	assert.True(t, Fingerprint("").Differs("k1:aa"))
	assert.True(t, Fingerprint("aa/1").Differs("aa/2"))
}
