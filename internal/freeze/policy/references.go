package policy

import (
	"fmt"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
)

// refersToMember is true for an object that acts on a member which it names: an autoscaler, a route or endpoints for
// a Service, or a role binding for a ServiceAccount.
var refersToMember = admissionv1.Variable{Name: "refersToMember", Expression: "variables.sides.exists(side, " + choose("false",
	branch{`request.resource.group in ["autoscaling", "keda.sh"]`, targets("side.?spec.?scaleTargetRef")},
	branch{`request.resource.group == "autoscaling.k8s.io"`, targets("side.?spec.?targetRef")},
	branch{isResource("", "endpoints"), isService("side.metadata.?name")},
	branch{isResource("discovery.k8s.io", "endpointslices"), isService(`side.metadata.?labels[?"kubernetes.io/service-name"]`)},
	branch{isResource("networking.k8s.io", "ingresses"), anyOf(
		isService("side.?spec.?defaultBackend.?service.?name"),
		anyBackend("rule.?http.?paths.orValue([])", "backend.?backend.?service.?name"),
	)},
	branch{`request.resource.group == "gateway.networking.k8s.io"`, anyBackend("rule.?backendRefs.orValue([])", "backend.?name")},
	branch{isResource(rbacv1.GroupName, "rolebindings"), mayHave("side.?subjects.orValue([])", 5000, "subject",
		`subject.kind == "ServiceAccount" && `+names(`"ServiceAccount"`, "subject.?name"))},
) + ")"}

// names is true if a member in the request's namespace has the kind, and the optional name.
func names(kind, name string) string {
	return fmt.Sprintf(`[%s.orValue("")].exists(name, size(name) <= 253 && variables.prefix + %s + "/" + name in variables.members)`, name, kind)
}

func isService(name string) string { return names(`"Service"`, name) }

func targets(ref string) string { return names(ref+`.?kind.orValue("Deployment")`, ref+".?name") }

// anyBackend is true if a rule of an Ingress or a route sends traffic to a member.
func anyBackend(backends, name string) string {
	const rules = "side.?spec.?rules.orValue([])"
	return fmt.Sprintf("(size(%[1]s) > 2000 || %[1]s.map(rule, size(%[2]s)).sum() > 2000 ||\n%[1]s.exists(rule, %[2]s.exists(backend, %[3]s)))",
		rules, backends, isService(name))
}
