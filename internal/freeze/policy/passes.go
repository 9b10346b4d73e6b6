package policy

import (
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A pass is a condition under which a write goes through although a template forbids it: a repair or an exception.
type pass struct {
	// needs has the variables that the condition uses.
	needs []admissionv1.Variable
	when  string
}

func (plan Plan) passes(at time.Time, clocked bool) []pass {
	var all []pass
	for _, repair := range repairs {
		if plan.Spec.Allows(repair.name) {
			all = append(all, pass{when: repair.match})
		}
	}
	for _, e := range plan.Exceptions {
		if !exception.Live(e, at) {
			continue
		}
		holder := user + " == " + quote(e.User)
		if e.User == "" {
			holder = quote(e.Group) + " in " + groups
		}
		if clocked {
			holder = allOf(holder, clockBefore(e.ExpiresAt.Time))
		}
		reach := reachOf(e)
		all = append(all, pass{reach.needs, allOf(holder, reach.when)})
	}
	return all
}

// reachOf returns the writes that an exception is limited to. A plan for an application covers whatever may concern
// it. An exception must err the other way, so it takes only what is the application's both before and after the write.
func reachOf(e v1alpha1.Exception) pass {
	if e.Application == "" && e.Namespace == "" {
		return pass{when: "true"}
	}
	if e.Application == "" {
		return pass{when: requestNamespace + " == " + quote(e.Namespace)}
	}
	namespaces := ScopeOf(v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications}, e.Objects...).Named()
	owned := allOf(
		"!"+allOf(isUpdate, differs("metadata.ownerReferences")), "size(variables.owners) <= 1000",
		"variables.related.exists(ref, ref in "+set(e.Objects)+")",
	)
	return pass{
		needs: slices.Concat(identity, relatives),
		when: allOf(requestNamespace+" in "+list(namespaces), "!"+isNamespace, choose(
			allOf(anyOf("variables.self in "+set(e.Objects), owned, allOf(isSelfContained, labelled("all", []string{e.Application}))), keepsToItself(e)),
			branch{isConnect, anyOf(isPodOf(e.Objects)...)},
		)),
	}
}

// isSelfContained is true for the kinds that act on no other object, or of which keepsToItself checks that.
// Anyone can put an application's label on a NetworkPolicy, a route or a role binding that is about another.
var isSelfContained = `request.resource.group + "/" + request.resource.resource in ` + list([]string{
	"/configmaps", "/persistentvolumeclaims", "/pods", "/secrets", "/serviceaccounts", "/services",
	"apps/daemonsets", "apps/deployments", "apps/statefulsets", "autoscaling/horizontalpodautoscalers", "batch/cronjobs", "batch/jobs",
})

// keepsToItself is false for an autoscaler of another application's workload, and for pods that newly take another
// application's name, by which its Services would select them.
func keepsToItself(e v1alpha1.Exception) string {
	podLabel := func(side string) string {
		return fmt.Sprintf(`(request.resource.resource == "pods" ? dyn(%[1]s).?metadata :
(request.resource.resource == "cronjobs" ? dyn(%[1]s).?spec.?jobTemplate.?spec : dyn(%[1]s).?spec).?template.?metadata).?labels[?key].orValue("")`, side)
	}
	ownName := fmt.Sprintf(`%s.all(key, [%s].all(value, value == "" || `+isUpdate+` && value == %s ||
(value.lowerAscii().replace("_", "-") + "-").startsWith(%s)))`,
		list([]string{inventory.NameLabel, inventory.AppLabel}), podLabel("object"), podLabel("oldObject"), quote(e.Application+"-"))
	scalesOwn := func(ref string) string {
		return fmt.Sprintf(`!%[1]s.hasValue() || size(%[1]s.?name.orValue("")) <= 253 && size(%[1]s.?kind.orValue("")) <= 63 &&
variables.prefix + %[1]s.?kind.orValue("Deployment") + "/" + %[1]s.?name.orValue("") in %[2]s`, ref, set(e.Objects))
	}
	return anyOf(isDelete, choose("true",
		branch{`request.resource.group in ["autoscaling", "keda.sh"]`, scalesOwn("dyn(object).?spec.?scaleTargetRef")},
		branch{`request.resource.group in ["", "apps", "batch", "argoproj.io"] && ` + subresource + ` == ""`, ownName},
	))
}

// passVariables defines "passes". Each pass has a variable of its own, because CEL limits an expression's length.
func passVariables(passes []pass) []admissionv1.Variable {
	var (
		variables []admissionv1.Variable
		names     []string
	)
	for i, p := range passes {
		name := fmt.Sprint("pass", i)
		variables = append(slices.Concat(variables, p.needs), admissionv1.Variable{Name: name, Expression: p.when})
		names = append(names, "variables."+name)
	}
	return append(variables, admissionv1.Variable{Name: "passes", Expression: anyOf(names...)})
}
