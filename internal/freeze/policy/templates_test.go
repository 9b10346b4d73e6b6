package policy

import (
	"testing"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	owned          = "metadata: {ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: gone, uid: x}]}"
	claimsDeleted  = "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Delete}}"
	claimsRetained = "spec: {persistentVolumeClaimRetentionPolicy: {whenScaled: Retain}}"
)

func TestBlockCreateRefusesOnlyNewObjects(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockCreate))
	assertRefused(t, policies, requests{
		"a workload": create("Deployment", ""), "a ConfigMap": create("ConfigMap", ""), "a custom resource": create("Database", ""),
	})
	assertAllowed(t, policies, requests{"an update": edit("Deployment"), "a deletion": remove("Deployment", "")})
}

func TestBlockUpdateRefusesEveryRealChange(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockUpdate))
	assertRefused(t, policies, requests{
		"a spec":               edit("Deployment"),
		"a custom resource":    edit("Database"),
		"scale":                edit("Deployment/scale"),
		"resize":               edit("Pod/resize"),
		"ephemeral containers": update("Pod/ephemeralcontainers", "spec: {}", "spec: {ephemeralContainers: [{name: debug}]}"),
		"a new field":          update("ConfigMap", "", "data: {a: b}"),
		"a removed field":      update("ConfigMap", "data: {a: b}", ""),
		"a new label":          update("Service", "", "metadata: {labels: {a: b}}"),
		"a changed label":      update("Service", "metadata: {labels: {a: b}}", "metadata: {labels: {a: c}}"),
		"a removed annotation": update("Service", "metadata: {annotations: {a: b}}", ""),
		"an owner":             update("Service", "", owned),
		"a new finalizer":      update("Service", "metadata: {finalizers: [a]}", "metadata: {finalizers: [b]}"),
	})
	assertAllowed(t, policies, requests{
		"a creation":          create("Deployment", ""),
		"a deletion":          remove("Deployment", ""),
		"no change":           update("Deployment", "spec: {replicas: 1}", "spec: {replicas: 1}, metadata: {resourceVersion: '2'}"),
		"only the status":     update("Database", "status: {ready: false}", "status: {ready: true}"),
		"a removed finalizer": update("Service", "metadata: {finalizers: [a, b]}", "metadata: {finalizers: [b]}"),
		"kubectl's own note":  update("Service", "", "metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: x}}"),
		"the observer's note": update("Deployment", "metadata: {annotations: {telark.io/last-modified-by: ann}}", ""),
	})
}

func TestBlockDeleteAlsoRefusesHavingKubernetesDelete(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockDelete))
	assertRefused(t, policies, requests{
		"a workload":        remove("Deployment", ""),
		"a custom resource": remove("Database", ""),
		"the namespace":     removeNamespace("shop"),
		"an owner":          update("Service", "", owned),
		"a Job's TTL":       update("Job", "spec: {}", "spec: {ttlSecondsAfterFinished: 0}"),
		"claim retention":   update("StatefulSet", claimsRetained, claimsDeleted),
	})
	assertAllowed(t, policies, requests{
		"a creation":          create("Job", "spec: {ttlSecondsAfterFinished: 0}"),
		"another change":      edit("StatefulSet"),
		"another namespace":   removeNamespace("bank"),
		"a removed finalizer": update("Service", "metadata: {finalizers: [a]}", ""),
	})
}

func TestBlockReplicaScalingRefusesCountsAndAutoscalers(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockReplicaScaling))
	for _, kind := range []string{"Deployment", "StatefulSet", "ReplicaSet", "ReplicationController"} {
		assertRefused(t, policies, requests{
			kind:              edit(kind),
			kind + " to zero": update(kind+"/scale", "spec: {replicas: 1}", "spec: {}"),
		})
	}
	for _, kind := range []string{"HorizontalPodAutoscaler", "ScaledObject"} {
		assertRefused(t, policies, requests{
			"a new " + kind:     create(kind, "spec: {maxReplicas: 3}"),
			"a changed " + kind: update(kind, "spec: {maxReplicas: 3}", "spec: {maxReplicas: 4}"),
		})
		assertAllowed(t, policies, requests{"a label on a " + kind: update(kind, "spec: {}", "spec: {}, metadata: {labels: {a: b}}")})
	}
	assertAllowed(t, policies, requests{
		"a new workload":   create("Deployment", "spec: {replicas: 3}"),
		"another field":    update("Deployment", "spec: {replicas: 1}", "spec: {replicas: 1, paused: true}"),
		"zero, left out":   update("Deployment/scale", "spec: {replicas: 0}", "spec: {}"),
		"a custom replica": edit("Database"),
	})
}

func TestAutoscalersScaleUnlessThePlanIncludesThem(t *testing.T) {
	autoscaling := requests{"Kubernetes": edit("Deployment/scale").by(autoscaler), "KEDA": edit("Deployment/scale").by(keda)}
	including := func(include bool) []*Compiled {
		return policiesOf(t, planOf(v1alpha1.BlockReplicaScaling).withParams(v1alpha1.PolicyParams{IncludeAutoscalers: &include}))
	}
	assertAllowed(t, including(false), autoscaling)
	assertRefused(t, including(true), autoscaling)
	assertAllowed(t, including(true), requests{
		"a rollout": edit("ReplicaSet").by("system:serviceaccount:kube-system:deployment-controller"),
	})
}

func TestBlockStorageChangesRefusesClaimsAndVolumes(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockStorageChanges))
	const a, b = "{name: a, emptyDir: {}}", "{name: b, persistentVolumeClaim: {claimName: b}}"
	for _, kind := range workloadKinds {
		assertRefused(t, policies, requests{"a volume of a " + kind: updatePod(kind, "volumes: ["+a+"]", "volumes: ["+a+", "+b+"]")})
	}
	assertRefused(t, policies, requests{
		"a new claim":      create("PersistentVolumeClaim", ""),
		"a changed claim":  edit("PersistentVolumeClaim"),
		"a deleted claim":  remove("PersistentVolumeClaim", ""),
		"the namespace":    removeNamespace("shop"),
		"the last volume":  updatePod("Deployment", "volumes: ["+a+"]", ""),
		"a claim template": update("StatefulSet", "spec: {}", "spec: {volumeClaimTemplates: [{metadata: {name: a}}]}"),
		"claim retention":  update("StatefulSet", claimsRetained, claimsDeleted),
	})
	assertAllowed(t, policies, requests{
		"replicas":            edit("StatefulSet"),
		"volumes, reordered":  updatePod("Deployment", "volumes: ["+a+", "+b+"]", "volumes: ["+b+", "+a+"]"),
		"a new workload":      create("Pod", withPod("Pod", "volumes: ["+b+"]")),
		"a claim's finalizer": update("PersistentVolumeClaim", "metadata: {finalizers: [a]}", ""),
	})
}

func TestBlockConfigChangesRefusesChangingOrDeletingThem(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockConfigSecretResourceChanges))
	for _, kind := range []string{"ConfigMap", "Secret"} {
		assertRefused(t, policies, requests{"a changed " + kind: update(kind, "data: {a: b}", "data: {a: c}"), "a deleted " + kind: remove(kind, "")})
		assertAllowed(t, policies, requests{"a new " + kind: create(kind, "data: {a: b}"), "the same " + kind: update(kind, "data: {a: b}", "data: {a: b}")})
	}
	assertRefused(t, policies, requests{"the namespace": removeNamespace("shop")})
	assertAllowed(t, policies, requests{"a workload": edit("Deployment")})
}

func TestBlockMountChangesRefusesWhatAWorkloadTakesFromConfig(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockWorkloadConfigMountChanges))
	const plain = "containers: [{name: server}]"
	container := func(fields string) request {
		return updatePod("Deployment", plain, "containers: [{name: server, "+fields+"}]")
	}
	volume := func(source string) request {
		return updatePod("Deployment", plain, plain+", volumes: [{name: a, "+source+"}]")
	}
	for _, kind := range workloadKinds {
		assertRefused(t, policies, requests{
			"the source of a " + kind: updatePod(kind, "volumes: [{name: a, configMap: {name: old}}]", "volumes: [{name: a, configMap: {name: new}}]"),
		})
	}
	assertRefused(t, policies, requests{
		"a mount":            container("volumeMounts: [{name: a, mountPath: /a}]"),
		"envFrom":            container("envFrom: [{secretRef: {name: a}}]"),
		"a ConfigMap's key":  container("env: [{name: A, valueFrom: {configMapKeyRef: {name: a, key: a}}}]"),
		"a Secret's key":     container("env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: a}}}]"),
		"a Secret volume":    volume("secret: {secretName: a}"),
		"a projected volume": volume("projected: {sources: []}"),
		"an init container":  updatePod("Deployment", plain, plain+", initContainers: [{name: init, envFrom: [{secretRef: {name: a}}]}]"),
	})
	assertAllowed(t, policies, requests{
		"an image":            container("image: 'web:v2'"),
		"a literal env":       container("env: [{name: A, value: a}]"),
		"an env from a field": container("env: [{name: A, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]"),
		"an empty volume":     volume("emptyDir: {}"),
		"a plain sidecar":     updatePod("Deployment", plain, "containers: [{name: server}, {name: sidecar}]"),
	})
}
