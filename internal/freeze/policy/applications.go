package policy

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/inventory"
)

// One policy takes at most this much of a scope. The length keeps an expression well within what CEL parses.
const (
	maxListLength = 45_000
	maxMembers    = 2000
	// maxLabelSets keeps the matching of selectors within CEL's cost limit.
	maxLabelSets = 100
)

// applicationVariables returns the CEL variables that define "covered" for a scope of applications.
// It returns one set for each policy, because a large scope is split over several policies.
func applicationVariables(scope Scope) [][]admissionv1.Variable {
	members := split(scope.members, maxMembers)
	podLabels, selectors := split(labelSets(scope.podLabels), maxLabelSets), split(labelSets(scope.serviceSelectors), maxLabelSets)
	all := make([][]admissionv1.Variable, max(len(members), len(podLabels), len(selectors)))
	for i := range all {
		part := partOf(members, i)
		covering := []admissionv1.Variable{{Name: "member", Expression: isMember(part)}, refersToMember, inOwnRelease}
		if i == 0 {
			// Match labels too, to cover new objects and objects that discovery has not seen yet.
			covering = append(covering, admissionv1.Variable{Name: "labelled", Expression: anyOf(isNamespace, labelled("exists", scope.applications))})
		}
		all[i] = slices.Concat(identity, relatives, []admissionv1.Variable{{Name: "members", Expression: set(part)}})
		if sets := partOf(podLabels, i); len(sets) > 0 {
			all[i] = append(all[i], inThisNamespace("podLabels", sets), podSelectors)
			covering = append(covering, selectsPods, isOwnHook)
		}
		if sets := partOf(selectors, i); len(sets) > 0 {
			all[i] = append(all[i], inThisNamespace("serviceSelectors", sets))
			covering = append(covering, selectedByService)
		}
		var names []string
		for _, variable := range covering {
			names = append(names, "variables."+variable.Name)
		}
		all[i] = append(slices.Concat(all[i], covering), admissionv1.Variable{Name: "covered", Expression: anyOf(names...)})
	}
	return all
}

const (
	isNamespacedCRD = `variables.target.spec.scope == "Namespaced"`
	isBound         = `variables.target.?status.?phase.orValue("") == "Bound"`
)

// split divides texts into parts that each fit into one expression.
func split(texts []string, maxCount int) [][]string {
	parts, length := [][]string{nil}, 0
	for _, text := range texts {
		size := len(quote(text)) + len(": true, ")
		if length += size; length > maxListLength || len(parts[len(parts)-1]) == maxCount {
			parts, length = append(parts, nil), size
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], text)
	}
	return parts
}

func partOf(parts [][]string, i int) []string {
	if i < len(parts) {
		return parts[i]
	}
	return nil
}

// identity defines the CEL variable "self": the request's object, as namespace/Kind/name.
var identity = []admissionv1.Variable{
	// A request to /scale has the kind Scale and no labels, so derive the workload's kind from the resource.
	{Name: "kind", Expression: choose("string(request.kind.kind)",
		branch{subresource + ` == "scale"`, `{"deployments": "Deployment", "statefulsets": "StatefulSet", "replicasets": "ReplicaSet", "rollouts": "Rollout",
"clusters": "Cluster"}[?request.resource.resource].orValue("")`},
		branch{anyOf(isBinding, isConnect), `"Pod"`},
	)},
	{Name: "prefix", Expression: requestNamespace + ` + "/"`},
	// Some kinds have no limit on the length of a name, and no member has a longer one.
	{Name: "self", Expression: `variables.prefix + variables.kind + "/" +
[variables.target.metadata.?name.orValue("")].map(name, size(name) > 253 ? "" : name)[0]`},
}

// relatives defines "related": the object and its owners, before and after the write.
// An Application lists only the workload, but the plan must also cover its ReplicaSets, Jobs and pods.
var relatives = []admissionv1.Variable{
	{Name: "sides", Expression: choose("[dyn(object)]", branch{isUpdate, "[dyn(object), dyn(oldObject)]"}, branch{isDelete, "[dyn(oldObject)]"})},
	{Name: "owners", Expression: `variables.target.metadata.?ownerReferences.orValue([]) +
(` + hasOldObject + ` ? dyn(oldObject).metadata.?ownerReferences.orValue([]) : [])`},
	{Name: "parents", Expression: `[variables.self] +
variables.owners.filter(o, size(o.kind) + size(o.name) <= 320).map(o, variables.prefix + o.kind + "/" + o.name)`},
	// A ReplicaSet's name is its Deployment's name plus one suffix. The same is true of a Job and its CronJob.
	{Name: "related", Expression: `variables.parents + variables.parents.filter(ref, ref.matches("/(ReplicaSet/.+-[^-]+|Job/.+-[0-9]+)$")).map(ref,
  ref.substring(0, ref.lastIndexOf("-")).replace("/ReplicaSet/", "/Deployment/").replace("/Job/", "/CronJob/"))`},
}

func isMember(members []string) string {
	var kinds []string
	for _, member := range members {
		_, rest, _ := strings.Cut(member, "/")
		kind, _, _ := strings.Cut(rest, "/")
		kinds = append(kinds, kind)
	}
	return choose("size(variables.owners) > 1000 || variables.related.exists(ref, ref in variables.members)",
		branch{isCRD, allOf(isNamespacedCRD, "variables.target.spec.names.kind in "+list(sortedSet(kinds)))},
		branch{isVolume, allOf(isBound, `variables.target.?spec.?claimRef.?namespace.orValue("") + "/PersistentVolumeClaim/" +
variables.target.?spec.?claimRef.?name.orValue("") in variables.members`)},
	)
}

// labelled returns CEL that is true if the old or the new object belongs to one of the applications, or with the
// quantifier "all" if both do. Like package inventory, it tries the object's labels first. For a workload it then
// tries the pod labels, and then the name.
func labelled(quantifier string, applications []string) string {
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
	).Replace(subresource + ` != "scale" && variables.sides.` + quantifier + `(side,
  [($own +
   (request.resource.group + "/" + request.resource.resource in $workloads ? $pods + [side.metadata.?name.orValue("")] : []) +
   ["-"]).filter(value, value != "")[0].lowerAscii().replace("_", "-")
  ].exists(name, (name.matches("[-.][.]|[.]-") ? name.replace(".", "-") : name) in $applications))`)
}
