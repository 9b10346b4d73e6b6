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
	coverage         []admissionv1.Variable
	exempt, excluded string
	message          string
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
	ownProbe := allOf(isDryRun, fmt.Sprintf(`dyn(object).metadata.?annotations[?%s].orValue("") == %s`, quote(ProbeAnnotation), quote(hash)))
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
		MatchConditions: []admissionv1.MatchCondition{{Name: "not-exempt", Expression: isProbe + " ?\n" + ownProbe + " :\n!" + d.exempt}},
		Variables: slices.Concat([]admissionv1.Variable{target}, d.coverage, d.template.variables, []admissionv1.Variable{
			{Name: "excluded", Expression: d.excluded},
			{Name: "forbidden", Expression: d.template.forbidden},
		}),
		Validations: []admissionv1.Validation{{
			Expression: "!" + isProbe + " && (!variables.covered || variables.excluded || !variables.forbidden)",
			Message:    d.message,
			// The default reason is Invalid. Clients that run with a force option react to it by deleting the object.
			Reason: new(metav1.StatusReasonForbidden),
		}},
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
