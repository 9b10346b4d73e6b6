package policy

import (
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/inventory"
)

// kube-apiserver reports an expression that fails as 422 Invalid, which makes some clients delete the object.
// So these expressions assume only that an object has metadata.

// target is the object of the request. Read the name from it, because a deletecollection has no request.name.
var target = admissionv1.Variable{Name: "target", Expression: "dyn(object == null ? oldObject : object)"}

// changed is false for an update that changes only the status or bookkeeping annotations, or only removes finalizers.
var changed = admissionv1.Variable{Name: "changed", Expression: anyOf(
	`request.operation != "UPDATE"`,
	keysDiffer("dyn(%s)", []string{"apiVersion", "kind", "metadata", "status"}),
	keysDiffer("dyn(%s).metadata.?labels.orValue({})", nil),
	keysDiffer("dyn(%s).metadata.?annotations.orValue({})", inventory.Bookkeeping),
	differs("metadata.ownerReferences"),
	"dyn(object).metadata.?finalizers.orValue([]).exists(f, !(f in dyn(oldObject).metadata.?finalizers.orValue([])))",
)}

// keysDiffer compares the maps that format selects from the new and the old object.
func keysDiffer(format string, ignored []string) string {
	after, before := fmt.Sprintf(format, "object"), fmt.Sprintf(format, "oldObject")
	counts := ""
	if len(ignored) > 0 {
		counts = "!(k in " + list(ignored) + ") && "
	}
	return anyOf(
		fmt.Sprintf("%[1]s.exists(k, %[3]s(!(k in %[2]s) || %[1]s[k] != %[2]s[k]))", after, before, counts),
		fmt.Sprintf("%[2]s.exists(k, %[3]s!(k in %[1]s))", after, before, counts),
	)
}

// pods defines pod and containers, and oldPod and oldContainers, for any kind of workload.
var pods = append(podVariables("pod", "containers", "object"), podVariables("oldPod", "oldContainers", "oldObject")...)

func podVariables(pod, containers, object string) []admissionv1.Variable {
	return []admissionv1.Variable{
		{Name: pod, Expression: strings.ReplaceAll(`$ == null ? dyn({}) :
request.resource.resource == "pods" ? dyn($).?spec.orValue({}) :
request.resource.resource == "cronjobs" ? dyn($).?spec.?jobTemplate.?spec.?template.?spec.orValue({}) :
dyn($).?spec.?template.?spec.orValue({})`, "$", object)},
		{Name: containers, Expression: strings.ReplaceAll(
			"$.?containers.orValue([]) + $.?initContainers.orValue([]) + $.?ephemeralContainers.orValue([])", "$", "variables."+pod)},
	}
}
