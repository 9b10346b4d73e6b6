package policy

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// A workload is a kind that has pod specs. The custom kinds are those whose operators the chart exempts by default.
// A plan lets such an operator write pods, so it must refuse the edit that asks the operator for a forbidden pod.
type workload struct {
	group, resource string
	// each is the path of a list whose items have one pod spec each. It is empty if the kind has only one.
	each string
	// pod is the path of the pod spec, from the object or from an item of that list.
	pod string
}

const (
	argoGroup    = "argoproj.io"
	kedaGroup    = "keda.sh"
	cnpgGroup    = "postgresql.cnpg.io"
	strimziGroup = "kafka.strimzi.io"

	inTemplate = "spec.template.spec"
)

var (
	onePodWorkloads = []workload{
		{"apps", "deployments", "", inTemplate},
		{"apps", "statefulsets", "", inTemplate},
		{"apps", "daemonsets", "", inTemplate},
		{"apps", "replicasets", "", inTemplate},
		{"batch", "jobs", "", inTemplate},
		{"batch", "cronjobs", "", "spec.jobTemplate.spec.template.spec"},
		{"", "pods", "", "spec"},
		{"", "replicationcontrollers", "", inTemplate},
		{argoGroup, "rollouts", "", inTemplate},
		{kedaGroup, "scaledjobs", "", "spec.jobTargetRef.template.spec"},
	}
	allWorkloads = append(slices.Clip(onePodWorkloads),
		workload{"", "podtemplates", "", "template.spec"}, // A Rollout can take its pods from one.
		workload{argoGroup, "experiments", "spec.templates", "template.spec"},
		workload{argoGroup, "analysistemplates", "spec.metrics", "provider.job.spec.template.spec"},
		workload{argoGroup, "analysisruns", "spec.metrics", "provider.job.spec.template.spec"},
		workload{"core.strimzi.io", "strimzipodsets", "spec.pods", "spec"},
	)
)

// onWorkloads also matches the two subresources through which a pod spec can change.
func onWorkloads(ops operations, workloads []workload) []rule {
	rules := []rule{on(updates, "", "pods/ephemeralcontainers"), on(updates, "apps", "deployments/status"), on(ops, cnpgGroup, "clusters")}
	for _, w := range workloads {
		rules = append(rules, on(ops, w.group, w.resource))
	}
	return rules
}

func (w workload) is() string { return "request.resource.resource == " + quote(w.resource) }

// podIn returns the pod spec in an object of one of the workloads, or in an item of its list.
func podIn(holder string, workloads []workload) string {
	var branches []branch
	for _, w := range workloads {
		if w.pod != inTemplate {
			branches = append(branches, branch{w.is(), field(holder, w.pod)})
		}
	}
	return choose(field(holder, inTemplate), branches...) + ".orValue({})"
}

// containers lists every container of the pod spec "pod".
const containers = "(pod.?containers.orValue([]) + pod.?initContainers.orValue([]) + pod.?ephemeralContainers.orValue([]))"

// swapsPods is true for a write that makes an exempt controller take a pod spec from another object, which the
// policy cannot see. The Deployment controller does that for an annotation that predates kubectl rollout undo.
var swapsPods = anyOf(
	allOf(isResource("apps", "deployments"), annotation("object", rollbackAnnotation)+` != ""`,
		anyOf(isCreate, annotationsDiffer(rollbackAnnotation))),
	allOf(isResource(argoGroup, "rollouts"), isUpdate, differs("spec.workloadRef.kind", "spec.workloadRef.name")),
)

const rollbackAnnotation = "deprecated.deployment.rollback.to"

// pods defines the variable of that name: the pod specs after and before an update of one of onePodWorkloads.
// largePods is true if they are too large to compare part by part.
var pods = []admissionv1.Variable{
	{Name: "pods", Expression: "[dyn(object), dyn(oldObject)].map(side, " + podIn("side", onePodWorkloads) + ")"},
	{Name: "largePods", Expression: "variables.pods.exists(pod, " + anyOf(
		"size(pod.?volumes.orValue([])) > 5000",
		"size("+containers+") > 500",
		containers+".map(c, size(c.?env.orValue([]))).sum() > 5000",
	) + ")"},
}

const changesLargePods = "(" + isUpdate + " && variables.largePods && variables.pods[0] != variables.pods[1])"

// podsDiffer evaluates a list expression on the new and the old "pod". It compares the two lists, and ignores their
// order unless they are long. Use it together with changesLargePods.
func podsDiffer(expression string) string {
	return allOf("!variables.largePods", "[variables.pods.map(pod, "+expression+")].exists(lists, lists[0] != lists[1] &&\n"+
		"(size(lists[0]) + size(lists[1]) > 600 || !sets.equivalent(lists[0], lists[1])))")
}
