package policy

import (
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A template says which requests to look at, and which of them to refuse.
type template struct {
	code string
	// refuses completes the sentence "The plan refuses ...".
	refuses   string
	rules     []rule
	variables []admissionv1.Variable
	forbidden string
	// steadiesAutoscalers makes the policy apply to /scale even for Kubernetes' controllers and exempt operators.
	steadiesAutoscalers bool
	// operatorsOnlyIf, if set, narrows the operators' exemptions to the requests for which it is true.
	operatorsOnlyIf string
	// wholeNamespaces widens a scope of applications to the namespaces where they run.
	wholeNamespaces bool
}

func templateFor(policy v1alpha1.PlanPolicy) (template, error) {
	var params v1alpha1.PolicyParams
	if policy.Params != nil {
		params = *policy.Params
	}
	switch policy.TemplateID {
	case v1alpha1.BlockCreate:
		return template{code: "bc", refuses: "creating objects", rules: []rule{on(creates, "*", "*")}, forbidden: "true"}, nil
	case v1alpha1.BlockUpdate:
		return blockUpdate(), nil
	case v1alpha1.BlockDelete:
		return blockDelete(), nil
	case v1alpha1.BlockImageTypes:
		return blockImages("bit", "images that match "+mention(params.ImagePatterns, "its patterns"), globsRegexp(params.ImagePatterns)), nil
	case v1alpha1.BlockImageTags:
		return blockImages("bitg", "images tagged "+mention(params.Tags, "with a tag that it lists"), tagsRegexp(params.Tags)), nil
	case v1alpha1.BlockReplicaScaling:
		return blockReplicaScaling(params.IncludeAutoscalers != nil && *params.IncludeAutoscalers), nil
	case v1alpha1.BlockStorageChanges:
		return blockStorageChanges(), nil
	case v1alpha1.BlockConfigSecretResourceChanges:
		return blockConfigChanges(), nil
	case v1alpha1.BlockWorkloadConfigMountChanges:
		return blockMountChanges(), nil
	case v1alpha1.BlockOperatorUpgrades:
		return blockOperatorUpgrades(), nil
	default:
		return template{}, fmt.Errorf("unknown template %q", policy.TemplateID)
	}
}

func blockUpdate() template {
	return template{
		code:    "bu",
		refuses: "changing objects",
		rules: []rule{
			on(updates, "*", "*", "*/scale"),
			on(updates, "", "pods/resize", "pods/ephemeralcontainers"),
		},
		variables: []admissionv1.Variable{changed},
		forbidden: "variables.changed",
	}
}

// claimRetention is the field that can make the StatefulSet controller delete claims.
// That controller is exempt, so the templates must forbid changing the field.
const claimRetention = "spec.persistentVolumeClaimRetentionPolicy"

func blockDelete() template {
	return template{
		code:    "bd",
		refuses: "deleting objects, or having Kubernetes delete them",
		rules:   []rule{on(alters, "*", "*"), onNamespaceDeletion},
		forbidden: anyOf(
			`request.operation == "DELETE"`,
			differs("metadata.ownerReferences"),
			allOf(isResource("batch", "jobs"), differs("spec.ttlSecondsAfterFinished")),
			allOf(isResource("apps", "statefulsets"), differs(claimRetention)),
		),
	}
}

func blockImages(code, which, pattern string) template {
	return template{
		code:      code,
		refuses:   "bringing in " + which,
		rules:     onWorkloads(stores),
		variables: pods,
		forbidden: `variables.containers.exists(c, has(c.image) &&
  !variables.oldContainers.exists(old, old.?image == c.?image) && c.image.matches(` + quote(pattern) + "))",
	}
}

func blockReplicaScaling(includeAutoscalers bool) template {
	return template{
		code:    "brs",
		refuses: "changing replicas or autoscalers",
		rules: []rule{
			on(updates, "apps", "deployments", "deployments/scale", "statefulsets", "statefulsets/scale", "replicasets", "replicasets/scale"),
			on(updates, "", "replicationcontrollers", "replicationcontrollers/scale"),
			onAutoscalers(),
			on(stores, "keda.sh", "scaledobjects"),
		},
		// A Scale object omits spec.replicas when it is zero.
		forbidden: `request.resource.group in ["autoscaling", "keda.sh"] ? (oldObject == null || ` + differs("spec") + `) :
dyn(object).?spec.?replicas.orValue(0) != dyn(oldObject).?spec.?replicas.orValue(0)`,
		steadiesAutoscalers: includeAutoscalers,
	}
}

func blockStorageChanges() template {
	return template{
		code:      "bsc",
		refuses:   "changing volume claims or a workload's volumes",
		rules:     append(onWorkloads(updates), on(writes, "", "persistentvolumeclaims"), onNamespaceDeletion),
		variables: append([]admissionv1.Variable{changed}, pods...),
		forbidden: `request.resource.resource in ["persistentvolumeclaims", "namespaces"] ? variables.changed :
` + anyOf(podsDiffer("$pod.?volumes.orValue([])"), differs("spec.volumeClaimTemplates"), differs(claimRetention)),
	}
}

func blockConfigChanges() template {
	return template{
		code:      "bcsr",
		refuses:   "changing or deleting ConfigMaps and Secrets",
		rules:     []rule{on(alters, "", "configmaps", "secrets"), onNamespaceDeletion},
		variables: []admissionv1.Variable{changed},
		forbidden: "variables.changed",
	}
}

func blockMountChanges() template {
	return template{
		code:      "bwcm",
		refuses:   "changing what a workload mounts or takes from ConfigMaps and Secrets",
		rules:     onWorkloads(updates),
		variables: pods,
		forbidden: anyOf(
			podsDiffer("$pod.?volumes.orValue([]).filter(v, has(v.configMap) || has(v.secret) || has(v.projected))"),
			podsDiffer(`$containers.map(c, [dyn(c.name), dyn(c.?volumeMounts.orValue([])), dyn(c.?envFrom.orValue([])),
  dyn(c.?env.orValue([]).filter(e, e.?valueFrom.?configMapKeyRef.hasValue() || e.?valueFrom.?secretKeyRef.hasValue()))
]).filter(uses, size(uses[1]) + size(uses[2]) + size(uses[3]) > 0)`),
		),
	}
}

// podsDiffer evaluates a list expression on the new and the old pod spec. It compares the lists, ignoring order.
func podsDiffer(expression string) string {
	after := strings.NewReplacer("$pod", "variables.pod", "$containers", "variables.containers").Replace(expression)
	before := strings.NewReplacer("$pod", "variables.oldPod", "$containers", "variables.oldContainers").Replace(expression)
	return "!sets.equivalent(\n" + after + ",\n" + before + ")"
}

// mention lists values for a refusal message. It returns otherwise if the list is long or contains "immutable".
// GitOps tools can react to that word in a refusal by deleting the object.
func mention(values []string, otherwise string) string {
	listed := list(values)
	if len(listed) > 120 || strings.Contains(strings.ToLower(listed), "immutable") {
		return otherwise
	}
	return strings.Trim(listed, "[]")
}
