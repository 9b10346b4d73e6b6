package policy

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/inventory"
)

// maxListLength keeps an expression well within the 100,000 characters that CEL parses.
const maxListLength = 40_000

// scopeVariables returns the CEL variables that define "covered".
// It returns one set for each policy, because a large scope is split over several policies.
func scopeVariables(scope Scope) [][]admissionv1.Variable {
	if scope.WholeNamespaces() {
		return [][]admissionv1.Variable{{{Name: "covered", Expression: "true"}}}
	}
	var all [][]admissionv1.Variable
	for i, members := range split(scope.members) {
		variables := slices.Clone(identity)
		covered := "variables.related.exists(ref, ref in " + list(members) + ")"
		if i == 0 {
			// Match labels too, to cover new objects and objects that discovery has not seen yet.
			variables = append(variables, admissionv1.Variable{Name: "labelled", Expression: labelled(scope.applications)})
			covered = anyOf(isResource("", "namespaces"), covered, "variables.labelled")
		}
		all = append(all, append(variables, admissionv1.Variable{Name: "covered", Expression: covered}))
	}
	return all
}

func split(members []string) [][]string {
	parts, length := [][]string{nil}, 0
	for _, member := range members {
		if length += len(member) + len(`"", `); length > maxListLength {
			parts, length = append(parts, nil), len(member)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], member)
	}
	return parts
}

// identity defines the CEL variables "self" and "related". Self is the request's object, as namespace/Kind/name.
// Related adds the object's owners and, for an autoscaler, its target.
// An Application lists only the workload, but the plan must also cover its ReplicaSets, Jobs and pods.
var identity = []admissionv1.Variable{
	{Name: "sides", Expression: "[dyn(object), dyn(oldObject)].filter(side, side != null)"},
	// A request to /scale has the kind Scale and no labels, so derive the workload's kind from the resource.
	{Name: "kind", Expression: subresource + ` != "scale" ? string(request.kind.kind) :
{"deployments": "Deployment", "statefulsets": "StatefulSet", "replicasets": "ReplicaSet"}[?request.resource.resource].orValue("")`},
	{Name: "prefix", Expression: `request.?namespace.orValue("") + "/"`},
	{Name: "self", Expression: `variables.prefix + variables.kind + "/" + variables.target.metadata.?name.orValue("")`},
	{Name: "parents", Expression: `[variables.self] +
variables.target.metadata.?ownerReferences.orValue([]).map(o, variables.prefix + o.kind + "/" + o.name) +
(oldObject == null ? [] : dyn(oldObject).metadata.?ownerReferences.orValue([]).map(o, variables.prefix + o.kind + "/" + o.name)) +
(request.resource.group in ["autoscaling", "keda.sh"] ? variables.sides.filter(s, s.?spec.?scaleTargetRef.?name.hasValue()).map(s,
  variables.prefix + s.spec.scaleTargetRef.?kind.orValue("Deployment") + "/" + s.spec.scaleTargetRef.name) : [])`},
	// A ReplicaSet's name is its Deployment's name plus one suffix. The same is true of a Job and its CronJob.
	{Name: "related", Expression: `variables.parents + variables.parents.filter(ref, ref.matches("/(ReplicaSet/.+-[^-]+|Job/.+-[0-9]+)$")).map(ref,
  ref.substring(0, ref.lastIndexOf("-")).replace("/ReplicaSet/", "/Deployment/").replace("/Job/", "/CronJob/"))`},
}

// labelled returns CEL that is true if the old or the new object belongs to one of the applications. Like package
// inventory, it tries the object's labels first. For a workload it then tries the pod labels, and then the name.
func labelled(applications []string) string {
	values := func(labels string) string {
		label := func(key string) string { return fmt.Sprintf(`%s[?%s].orValue("")`, labels, quote(key)) }
		return fmt.Sprintf(`[%s, %s, %s == "" ? "" : %s, %s]`, label(inventory.NameLabel), label(inventory.PartOfLabel),
			label(inventory.ComponentLabel), label(inventory.InstanceLabel), label(inventory.AppLabel))
	}
	var workloads []string
	for _, kind := range inventory.Kinds {
		if kind.Workload {
			workloads = append(workloads, kind.Group+"/"+kind.Resource)
		}
	}
	return strings.NewReplacer(
		"$own", values("side.metadata.?labels"),
		"$pods", values(`(request.resource.resource == "cronjobs" ? side.?spec.?jobTemplate.?spec : side.?spec).?template.?metadata.?labels`),
		"$workloads", list(workloads),
		"$applications", list(applications),
	).Replace(subresource + ` != "scale" && variables.sides.exists(side,
  [($own +
   (request.resource.group + "/" + request.resource.resource in $workloads ? $pods + [side.metadata.?name.orValue("")] : []) +
   ["-"]).filter(value, value != "")[0].lowerAscii().replace("_", "-")
  ].exists(name, (name.matches("[-.][.]|[.]-") ? name.replace(".", "-") : name) in $applications))`)
}
