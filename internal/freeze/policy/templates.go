package policy

import (
	"fmt"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"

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
	// plainlyAllowed, if set, is true for common writes that are cheap to tell from forbidden ones. It cannot use variables.
	plainlyAllowed string
	// tooLarge, if set, is true for an object on which forbidden would exceed CEL's cost limit. Such a write is refused.
	tooLarge string
	// preventsDeletions makes the policy also refuse the writes that would delete an object at second hand.
	preventsDeletions bool
	// refusesHooks is true if the template can stop an uninstall at its first hook.
	refusesHooks bool
	// stopsAutoscalers makes the policy apply to /scale even for Kubernetes' controllers and exempt operators.
	stopsAutoscalers bool
	// operatorsOnlyIf, if set, narrows the operators' exemptions to the requests for which it is true.
	operatorsOnlyIf string
	// wholeNamespaces widens a scope of applications to the namespaces where they run.
	wholeNamespaces bool
	// byPodName makes a scope of applications cover the pods that are named after their workloads.
	byPodName bool
}

func templateFor(policy v1alpha1.PlanPolicy) (template, error) {
	params := ptr.Deref(policy.Params, v1alpha1.PolicyParams{})
	switch policy.TemplateID {
	case v1alpha1.BlockAll:
		return blockAll(), nil
	case v1alpha1.BlockCreate:
		return blockCreate(), nil
	case v1alpha1.BlockUpdate:
		return blockUpdate(), nil
	case v1alpha1.BlockDelete:
		return blockDelete(), nil
	case v1alpha1.BlockImageTypes:
		return blockImages("bit", "images that match "+mention(params.ImagePatterns, "its patterns"), imageSpellings, globPatterns(params.ImagePatterns)), nil
	case v1alpha1.BlockImageTags:
		return blockImages("bitg", "images tagged "+mention(params.Tags, "with a tag that it lists"), imageLines, tagPatterns(params.Tags)), nil
	case v1alpha1.BlockReplicaScaling:
		return blockReplicaScaling(ptr.Deref(params.IncludeAutoscalers, false)), nil
	case v1alpha1.BlockStorageChanges:
		return blockStorageChanges(), nil
	case v1alpha1.BlockConfigSecretResourceChanges:
		return blockConfigChanges(), nil
	case v1alpha1.BlockWorkloadConfigMountChanges:
		return blockMountChanges(), nil
	case v1alpha1.BlockOperatorUpgrades:
		return blockOperatorUpgrades(), nil
	case v1alpha1.BlockExec:
		return blockExec(), nil
	default:
		return template{}, fmt.Errorf("unknown template %q", policy.TemplateID)
	}
}

// Every subresource can carry a change: /status of a built-in kind also stores metadata, and a binding's
// labels and annotations are copied to its pod.
var (
	onAnyUpdate   = []rule{on(updates, "*", "*/*"), on(creates, "", "pods/binding"), onNamespaceUpdate}
	onAnyDeletion = []rule{on(deletes, "*", "*"), onNamespaceDeletion, onVolumeDeletion, onCRDDeletion}
)

func blockAll() template {
	return template{
		code:              "ba",
		refuses:           "creating, changing or deleting objects",
		rules:             slices.Concat([]rule{on(creates, "*", "*")}, onAnyUpdate, onAnyDeletion),
		variables:         changed,
		forbidden:         "variables.changed",
		preventsDeletions: true,
	}
}

func blockCreate() template {
	return template{
		code:         "bc",
		refuses:      "creating objects",
		rules:        []rule{on(creates, "*", "*"), onHelmRecords},
		forbidden:    isCreate,
		refusesHooks: true,
	}
}

func blockUpdate() template {
	return template{
		code:         "bu",
		refuses:      "changing objects",
		rules:        append(slices.Clip(onAnyUpdate), on(operations{admissionv1.Create, admissionv1.Delete}, "*", "*")),
		variables:    changed,
		forbidden:    choose(isReleaseHook, branch{anyOf(isUpdate, isBinding), "variables.changed"}),
		refusesHooks: true,
	}
}

func blockDelete() template {
	return template{
		code:              "bd",
		refuses:           "deleting objects, or having Kubernetes delete them",
		rules:             append(slices.Clip(onAnyDeletion), on(updates, "*", "*/*"), on(creates, "*", "*"), onNamespaceUpdate),
		forbidden:         choose(isUninstallHook, branch{isDelete, "true"}, branch{isUpdate, shortensLife}),
		preventsDeletions: true,
	}
}

// The annotations with which a user has KEDA or CloudNativePG scale a workload.
var scalingAnnotations = []string{
	"autoscaling.keda.sh/paused", "autoscaling.keda.sh/paused-replicas", "autoscaling.keda.sh/paused-scale-in",
	"autoscaling.keda.sh/paused-scale-out", "autoscaling.keda.sh/force-activation", "cnpg.io/hibernation",
}

func blockReplicaScaling(includeAutoscalers bool) template {
	return template{
		code:    "brs",
		refuses: "changing replicas or autoscalers",
		rules: []rule{
			on(updates, "*", "*/scale"),
			on(updates, "apps", "deployments", "statefulsets", "replicasets"),
			on(updates, "", "replicationcontrollers"),
			on(updates, argoGroup, "rollouts"),
			on(updates, cnpgGroup, "clusters"),
			on(updates, strimziGroup, "kafkas", "kafkanodepools"),
			onAutoscalers(),
			on(writes, kedaGroup, "scaledobjects"),
		},
		forbidden: choose(
			anyOf(
				// A Scale object omits spec.replicas when it is zero.
				"dyn(object).?spec.?replicas.orValue(0) != dyn(oldObject).?spec.?replicas.orValue(0)",
				differs("spec.instances", "spec.kafka.replicas"),
				allOf(`request.resource.group in ["autoscaling", "keda.sh"]`, differs("spec")),
				annotationsDiffer(scalingAnnotations...),
			),
			branch{isCreate, "true"},
			branch{isDelete, field("dyn(oldObject)", "spec.advanced.restoreToOriginalReplicaCount") + ".orValue(false) == true"},
		),
		stopsAutoscalers: includeAutoscalers,
	}
}

func blockStorageChanges() template {
	return template{
		code:    "bsc",
		refuses: "changing volume claims or a workload's volumes",
		rules: append(onWorkloads(updates, onePodWorkloads),
			on(writes, "", "persistentvolumeclaims"), on(updates, "", "persistentvolumeclaims/status"), onHelmRecords,
			on(deletes, "apps", "statefulsets"), on(updates, strimziGroup, "kafkas", "kafkanodepools"),
			onNamespaceDeletion, onNamespaceUpdate, onVolumeDeletion,
		),
		variables: slices.Concat(changed, pods),
		tooLarge:  changesLargePods,
		forbidden: choose(
			anyOf(
				podsDiffer("pod.?volumes.orValue([])"), swapsPods, releasesClaims,
				// Pods with other ordinals get other claims.
				allOf("dyn(oldObject).?spec.?volumeClaimTemplates.hasValue()", differs("spec.ordinals.start")),
				differs("spec.volumeClaimTemplates", "spec.storage", "spec.walStorage", "spec.tablespaces", "spec.kafka.storage"),
			),
			branch{isClaim, "variables.changed"},
			branch{isNamespace, removesNamespace},
			branch{isDelete, anyOf(isVolume, deletesClaims("whenDeleted"))},
		),
		preventsDeletions: true,
	}
}

func blockConfigChanges() template {
	return template{
		code:    "bcsr",
		refuses: "changing or deleting ConfigMaps and Secrets",
		rules: []rule{
			on(alters, "", "configmaps", "secrets"), onNamespaceDeletion, onNamespaceUpdate,
			// The exempt operators of these kinds overwrite whichever Secret the object names.
			on(writes, "cert-manager.io", "certificates"), on(writes, "external-secrets.io", "externalsecrets"),
			on(alters, "naftiko.io", "capabilities"),
		},
		variables:         changed,
		forbidden:         choose("variables.changed", branch{isNamespace, removesNamespace}),
		preventsDeletions: true,
	}
}

func blockMountChanges() template {
	return template{
		code:      "bwcm",
		refuses:   "changing what a workload mounts or takes from ConfigMaps and Secrets",
		rules:     onWorkloads(updates, onePodWorkloads),
		variables: pods,
		tooLarge:  changesLargePods,
		forbidden: anyOf(
			swapsPods,
			allOf(isResource(cnpgGroup, "clusters"), differs("spec.env", "spec.envFrom", "spec.projectedVolumeTemplate")),
			podsDiffer("pod.?volumes.orValue([]).filter(v, has(v.configMap) || has(v.secret) || has(v.projected))"),
			podsDiffer(containers+`.map(c, [dyn(c.?name.orValue("")), dyn(c.?volumeMounts.orValue([])), dyn(c.?envFrom.orValue([])),
  dyn(c.?env.orValue([]).filter(e, e.?valueFrom.?configMapKeyRef.hasValue() || e.?valueFrom.?secretKeyRef.hasValue()))
]).filter(uses, size(uses[1]) + size(uses[2]) + size(uses[3]) > 0)`),
		),
	}
}

// mention lists values for a refusal message. It returns otherwise if the list is empty, is long or contains "immutable".
// GitOps tools can react to that word in a refusal by deleting the object.
func mention(values []string, otherwise string) string {
	listed := list(values)
	if len(values) == 0 || len(listed) > 120 || strings.Contains(strings.ToLower(listed), "immutable") {
		return otherwise
	}
	return strings.Trim(listed, "[]")
}

// Refuses completes the sentence "The plan refuses ..." for one of its templates.
func Refuses(policy v1alpha1.PlanPolicy) string {
	t, err := templateFor(policy)
	if err != nil {
		return "what " + string(policy.TemplateID) + " forbids"
	}
	return t.refuses
}
