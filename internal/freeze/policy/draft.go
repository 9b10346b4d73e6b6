package policy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/refusal"
	"github.com/telark/apiserver/internal/platform/managed"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A draft has the inputs for rendering one policy.
type draft struct {
	// stem is the middle part of the policy's name.
	// Never copy the plan's own labels and annotations here, because GitOps tools use them to track their objects.
	stem                string
	labels, annotations map[string]string
	mode                v1alpha1.PlanMode
	scope               Scope
	template            template
	// coverage defines the CEL variable "covered".
	coverage []admissionv1.Variable
	// exempt lists the expressions for the users to whom the policy does not apply.
	exempt   []string
	excluded string
	message  string
}

func (d draft) render() Rendered {
	// The spec contains its own hash, so compute the hash with that value left blank.
	blank, _ := json.Marshal(d.spec("")) // Plain data always encodes.
	name := refusal.PolicyName(d.stem, sha256.Sum256(blank))
	hash := refusal.HashIn(name)
	meta := metav1.ObjectMeta{Name: name, Labels: managed.Labels(d.labels), Annotations: map[string]string{"telark.io/render-hash": hash}}
	maps.Copy(meta.Annotations, d.annotations)
	return Rendered{
		Policy:  &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: d.spec(hash)},
		Binding: binding(*meta.DeepCopy(), d.mode),
		Scope:   d.scope,
	}
}

const isDryRun = "request.?dryRun.orValue(false)"

var isProbe = isResource(rbacv1.GroupName, "clusterroles")

func (d draft) spec(hash string) admissionv1.ValidatingAdmissionPolicySpec {
	failurePolicy := admissionv1.Fail
	if d.mode == v1alpha1.ModeAudit {
		failurePolicy = admissionv1.Ignore
	}
	return admissionv1.ValidatingAdmissionPolicySpec{
		FailurePolicy: &failurePolicy,
		MatchConstraints: &admissionv1.MatchResources{
			NamespaceSelector: d.scope.NamespaceSelector(),
			ObjectSelector:    &metav1.LabelSelector{},
			MatchPolicy:       new(admissionv1.Equivalent),
			// The probe is cluster-scoped, so it works before the plan's namespaces exist.
			ResourceRules:        append(slices.Clip(d.template.rules), onCluster(stores, rbacv1.GroupName, "clusterroles", ProbeName(hash))),
			ExcludeResourceRules: neverMatched,
		},
		MatchConditions: d.matchConditions(hash),
		Variables: slices.Concat([]admissionv1.Variable{target, hook}, d.coverage, d.template.variables, []admissionv1.Variable{
			{Name: "excluded", Expression: d.excluded},
			{Name: "forbidden", Expression: d.template.forbidden},
		}),
		Validations: d.validations(),
	}
}

// matchConditions has one condition for each list of users, because CEL limits the length of an expression.
func (d draft) matchConditions(hash string) []admissionv1.MatchCondition {
	conditions := []admissionv1.MatchCondition{{
		Name: "not-another-probe", Expression: anyOf("!"+isProbe, allOf(isDryRun, annotation("object", ProbeAnnotation)+" == "+quote(hash))),
	}}
	for i, exempt := range d.exempt {
		conditions = append(conditions, admissionv1.MatchCondition{Name: fmt.Sprint("not-exempt-", i+1), Expression: anyOf(isProbe, "!("+exempt+")")})
	}
	return conditions
}

func (d draft) validations() []admissionv1.Validation {
	const inScope = "variables.covered && !variables.excluded"
	refuse := func(when, message string) admissionv1.Validation {
		// The default reason is Invalid. Clients that run with a force option react to it by deleting the object.
		return admissionv1.Validation{Expression: "!" + when, Message: message, Reason: new(metav1.StatusReasonForbidden)}
	}
	refused := []string{isProbe, allOf(inScope, "variables.forbidden")}
	if d.template.preventsDeletions || d.template.refusesHooks {
		refused = append(refused, allOf(beginsUninstall, "variables.covered"))
	}
	if d.template.tooLarge == "" {
		return []admissionv1.Validation{refuse(anyOf(refused...), d.message)}
	}
	// kube-apiserver evaluates every validation, so the second must skip what the first refuses.
	refused[1] = allOf(inScope, "!"+d.template.tooLarge, "variables.forbidden")
	return []admissionv1.Validation{
		refuse(allOf("!"+isProbe, inScope, d.template.tooLarge), "This object is too large to check. "+d.message),
		refuse(anyOf(refused...), d.message),
	}
}

func binding(meta metav1.ObjectMeta, mode v1alpha1.PlanMode) *admissionv1.ValidatingAdmissionPolicyBinding {
	actions := []admissionv1.ValidationAction{admissionv1.Deny}
	if mode == v1alpha1.ModeAudit {
		actions = []admissionv1.ValidationAction{admissionv1.Warn, admissionv1.Audit}
	}
	return &admissionv1.ValidatingAdmissionPolicyBinding{
		ObjectMeta: meta,
		Spec:       admissionv1.ValidatingAdmissionPolicyBindingSpec{PolicyName: meta.Name, ValidationActions: actions},
	}
}
