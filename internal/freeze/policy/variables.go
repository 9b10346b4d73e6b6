package policy

import (
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/inventory"
)

// kube-apiserver reports an expression that fails as 422 Invalid, which makes some clients delete the object.
// So these expressions assume only that an object has metadata, and they limit every loop.

// target is the object of the request. Read the name from it, because a deletecollection has no request.name.
// A CONNECT shows only its options, and the name of its pod.
var target = admissionv1.Variable{Name: "target", Expression: choose("dyn(object)",
	branch{isDelete, "dyn(oldObject)"},
	branch{isConnect, `dyn({"metadata": {"name": request.name}})`},
)}

// changed defines the variable of that name. It is false for an update that changes only the status or
// bookkeeping annotations, that only removes finalizers, or with which a workload renews its leader lock.
var changed = []admissionv1.Variable{
	ownLock,
	{Name: "ignoredFields", Expression: choose(list(outsideContent),
		branch{allOf("variables.ownLock", isPatroniEndpoints), list(append(slices.Clip(outsideContent), "subsets"))},
		// This subresource removes a namespace's finalizers, which are in its spec.
		branch{subresource + ` == "finalize"`, list(append(slices.Clip(outsideContent), "spec"))},
	)},
	{Name: "ignoredAnnotations", Expression: list(inventory.Bookkeeping) + " + (variables.ownLock ? " + list(lockAnnotations) + " : [])"},
	{Name: "changed", Expression: anyOf(
		"!("+isUpdate+")",
		keysDiffer("dyn(%s)", "variables.ignoredFields"),
		`dyn(object).metadata.?labels.orValue({}) != dyn(oldObject).metadata.?labels.orValue({})`,
		allOf(differs("metadata.annotations"), keysDiffer("dyn(%s).metadata.?annotations.orValue({})", "variables.ignoredAnnotations")),
		differs("metadata.ownerReferences"),
		allOf(differs("metadata.finalizers"), addsFinalizer),
	)},
}

var outsideContent = []string{"apiVersion", "kind", "metadata", "status"}

var addsFinalizer = anyOf(
	"size(dyn(oldObject).metadata.?finalizers.orValue([])) > 200",
	mayHave("dyn(object).metadata.?finalizers.orValue([])", 200, "f", "!(f in dyn(oldObject).metadata.?finalizers.orValue([]))"),
)

// keysDiffer compares the maps that format selects from the new and the old object, except for the ignored keys.
func keysDiffer(format, ignored string) string {
	const maxKeys = 2000
	after, before := fmt.Sprintf(format, "object"), fmt.Sprintf(format, "oldObject")
	return anyOf(
		mayHave(after, maxKeys, "k", fmt.Sprintf("!(k in %[3]s) && (!(k in %[2]s) || %[1]s[k] != %[2]s[k])", after, before, ignored)),
		mayHave(before, maxKeys, "k", fmt.Sprintf("!(k in %s) && !(k in %s)", ignored, after)),
	)
}

// changesOnlyStatus is what every operator writes all the time. A built-in kind's /status also stores metadata.
var changesOnlyStatus = allOf(subresource+` == "status"`,
	`["labels", "annotations", "finalizers", "ownerReferences"].all(field, dyn(object).metadata[?field] == dyn(oldObject).metadata[?field])`)

// changesOnlyMetadata is true for an update of nothing but labels, annotations, finalizers and owners.
var changesOnlyMetadata = allOf(isUpdate, "!"+keysDiffer("dyn(%s)", list(outsideContent)))

// changesOnly is true for an update of nothing but the field at a path below spec, and the bookkeeping annotations.
func changesOnly(path ...string) string {
	others := []string{
		keysDiffer("dyn(%s)", list(append(slices.Clip(outsideContent), "spec"))),
		keysDiffer("dyn(%s).metadata.?annotations.orValue({})", list(inventory.Bookkeeping)),
		differs("metadata.labels", "metadata.ownerReferences", "metadata.finalizers"),
	}
	parent := "dyn(%s).?spec"
	for _, key := range path {
		others, parent = append(others, keysDiffer(parent+".orValue({})", list([]string{key}))), parent+".?"+key
	}
	return allOf(isUpdate, "!"+anyOf(others...))
}

var changesOnlyReplicas = changesOnly("replicas")

// relabelsPod is true for an update of nothing but a pod's labels, annotations and status.
var relabelsPod = allOf(isUpdate, "!"+differs("spec", "metadata.ownerReferences", "metadata.finalizers"))
