package policy

// A user who may not delete an object must not get an exempt controller to delete it either.

var (
	isNamespace = isResource("", "namespaces")
	isClaim     = isResource("", "persistentvolumeclaims")
	isVolume    = isResource("", "persistentvolumes")
	isCRD       = isResource(crdGroup, "customresourcedefinitions")

	// The namespace controller deletes a namespace's objects. kube-apiserver deletes a CRD's, without admission.
	onNamespaceDeletion = onCluster(deletes, "", "namespaces")
	onVolumeDeletion    = onCluster(deletes, "", "persistentvolumes")
	onCRDDeletion       = onCluster(deletes, crdGroup, "customresourcedefinitions")

	// removesNamespace includes giving it an owner, because the garbage collector deletes it once the owner is gone.
	removesNamespace = anyOf(isDelete, differs("metadata.ownerReferences"))
)

const (
	crdGroup = "apiextensions.k8s.io"

	// claimRetention is the field that makes the StatefulSet controller give up claims.
	claimRetention = "spec.persistentVolumeClaimRetentionPolicy"
)

func deletesClaims(when string) string {
	return allOf(isResource("apps", "statefulsets"), field("dyn(oldObject)", claimRetention+"."+when)+`.orValue("") == "Delete"`)
}

func lowers(path string) string {
	return field("dyn(object)", path) + ".orValue(0) < " + field("dyn(oldObject)", path) + ".orValue(0)"
}

// releasesClaims is true for an update after which a controller deletes claims.
var releasesClaims = anyOf(
	allOf(isResource("apps", "statefulsets"), differs(claimRetention)),
	allOf(deletesClaims("whenScaled"), anyOf(lowers("spec.replicas"), differs("spec.ordinals.start"))),
	allOf(isResource(cnpgGroup, "clusters"), lowers("spec.instances")),
	allOf(isResource(strimziGroup, "kafkanodepools"), lowers("spec.replicas")),
	allOf(isResource(strimziGroup, "kafkas"), lowers("spec.kafka.replicas")),
)

// shortensLife is true for an update after which Kubernetes may delete the object, or objects that it owns.
var shortensLife = anyOf(
	differs("metadata.ownerReferences"),
	releasesClaims,
	allOf(`request.resource.group == "apps"`, lowers("spec.revisionHistoryLimit")),
	allOf(`request.resource.group == "batch"`, anyOf(
		differs("spec.ttlSecondsAfterFinished"), lowers("spec.successfulJobsHistoryLimit"), lowers("spec.failedJobsHistoryLimit"))),
)

// A policy cannot see what an object owns, so it cannot always refuse the deletion of an owner. It refuses the
// controller that would then delete the dependents instead. That controller retries until the freeze ends.
var deletesAtSecondHand = anyOf(
	allOf(user+" == "+quote(kubeSystemPrefix+"generic-garbage-collector"), isDelete,
		mayHave("dyn(oldObject).metadata.?ownerReferences.orValue([])", 100, "owner", "!"+routineGarbage)),
	// On a scale-down, this controller hands a claim to its pod and then deletes the pod. Refusing only the garbage
	// collector would leave a claim that keeps the StatefulSet from scaling up again.
	allOf(user+" == "+quote(kubeSystemPrefix+"statefulset-controller"), isClaim, isUpdate, differs("metadata.ownerReferences"),
		mayHave("dyn(object).metadata.?ownerReferences.orValue([])", 100, "owner", `owner.kind == "Pod"`)),
)

// routineGarbage is true if a healthy cluster needs the object collected once "owner" has gone: a pod's ephemeral
// volume or leader lock, and the objects that Kubernetes' controllers generate.
var routineGarbage = anyOf(
	allOf(`owner.kind in ["Pod", "Node"]`, hasNoData("oldObject")),
	allOf(`request.resource.resource in ["pods", "replicasets", "jobs", "controllerrevisions", "endpointslices"]`, anyOf(
		`owner.?apiVersion.orValue("") in ["apps/v1", "batch/v1"]`, `owner.kind in ["Service", "Endpoints", "ReplicationController"]`)),
)
