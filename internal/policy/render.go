// Package policy renders a plan as ValidatingAdmissionPolicies, which kube-apiserver enforces
// whether or not Telark is running.
package policy

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// PlanLabel holds the name of the plan that a policy was rendered for.
	PlanLabel = "telark.io/protection-plan"
	// ProbeAnnotation holds the render hash in a probe: a dry-run update of the owner.
	// The policy with that hash objects to the probe, which shows that it is in effect.
	ProbeAnnotation = "telark.io/probe"

	templateLabel  = "telark.io/template-id"
	hashAnnotation = "telark.io/render-hash"
)

// Platform is what the policies of all plans have in common.
type Platform struct {
	// Owner names the ClusterRole that owns the policies and takes the probes.
	Owner string
	// Controller is the user name of Telark's controllers, which check the plans themselves.
	Controller string
	Operators  []Operator
}

// Plan is the spec in force, with its scope resolved.
type Plan struct {
	Name       string
	Spec       *v1alpha1.ProtectionPlanSpec
	Namespaces []string
	// Members lists, as namespace/Kind/name, the objects that a scope of applications covers.
	Members []string
}

// Rendered is a policy and its binding. They share a name that changes whenever their specs do,
// so a replacement can take effect before the original goes.
type Rendered struct {
	Policy  *admissionv1.ValidatingAdmissionPolicy
	Binding *admissionv1.ValidatingAdmissionPolicyBinding
}

// Denies reports whether the policy refuses what it forbids, or only warns of it.
func (r Rendered) Denies() bool {
	return slices.Contains(r.Binding.Spec.ValidationActions, admissionv1.Deny)
}

// Namespaces returns the namespaces that the policy covers.
func (r Rendered) Namespaces() []string {
	return r.Policy.Spec.MatchConstraints.NamespaceSelector.MatchExpressions[0].Values
}

// Hash returns what a probe of the named policy must carry.
func Hash(name string) string { return name[strings.LastIndex(name, "-")+1:] }

// Render returns a policy for each of the plan's templates, or several where its scope is too large
// for one, or none if that is empty. Every field that kube-apiserver would default is set, so what
// it stores compares equal.
func (p Platform) Render(plan Plan) ([]Rendered, error) {
	until, err := untilWhen(plan.Spec)
	if err != nil || len(plan.Namespaces) == 0 {
		return nil, err
	}
	var rendered []Rendered
	for _, listed := range plan.Spec.Policies {
		t, err := templateFor(listed)
		if err != nil {
			return nil, err
		}
		for _, scope := range scopeVariables(plan) {
			part := t
			part.variables = slices.Concat([]admissionv1.Variable{target}, scope, t.variables)
			rendered = append(rendered, p.render(plan, listed.TemplateID, part, refusal(plan, listed.TemplateID, t, until)))
		}
	}
	return rendered, nil
}

func (p Platform) render(plan Plan, id v1alpha1.TemplateID, t template, message string) Rendered {
	// The spec holds its own hash, so the hash is of the spec with that left blank.
	blank, _ := json.Marshal(p.spec(plan, t, message, "")) // Plain data always encodes.
	hash := fmt.Sprintf("%x", sha256.Sum256(blank))[:10]
	meta := objectMeta(plan, id, t, hash)
	return Rendered{
		Policy:  &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: p.spec(plan, t, message, hash)},
		Binding: binding(*meta.DeepCopy(), plan.Spec.Mode),
	}
}

// objectMeta takes none of the plan's own labels or annotations: they carry GitOps tracking.
func objectMeta(plan Plan, id v1alpha1.TemplateID, t template, hash string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:   fmt.Sprintf("telark-%s-%s-%s", plan.Name, t.code, hash),
		Labels: map[string]string{PlanLabel: plan.Name, templateLabel: string(id), "app.kubernetes.io/managed-by": "telark"},
		Annotations: map[string]string{
			"telark.io/plan-name": plan.Spec.Name, "telark.io/created-by": plan.Spec.CreatedBy, hashAnnotation: hash,
		},
	}
}

var isProbe = isResource(rbacv1.GroupName, "clusterroles")

func (p Platform) spec(plan Plan, t template, message, hash string) admissionv1.ValidatingAdmissionPolicySpec {
	failurePolicy := admissionv1.Fail
	if plan.Spec.Mode == v1alpha1.ModeAudit {
		failurePolicy = admissionv1.Ignore
	}
	return admissionv1.ValidatingAdmissionPolicySpec{
		FailurePolicy: &failurePolicy,
		MatchConstraints: &admissionv1.MatchResources{
			NamespaceSelector: namespaceSelector(plan.Namespaces),
			ObjectSelector:    &metav1.LabelSelector{},
			MatchPolicy:       new(admissionv1.Equivalent),
			// The probe is cluster-scoped, so it works before the plan's namespaces exist.
			ResourceRules:        append(slices.Clip(t.rules), onCluster(updates, rbacv1.GroupName, "clusterroles", p.Owner)),
			ExcludeResourceRules: neverMatched,
		},
		MatchConditions: []admissionv1.MatchCondition{{
			Name: "not-exempt",
			Expression: fmt.Sprintf("%s ?\n(request.?dryRun.orValue(false) && dyn(object).metadata.?annotations[?%s].orValue(\"\") == %s) :\n!%s",
				isProbe, quote(ProbeAnnotation), quote(hash), p.exempt(plan, t)),
		}},
		Variables: append(slices.Clip(t.variables),
			admissionv1.Variable{Name: "excluded", Expression: excluded(plan.Spec.Scope.Exclusions)},
			admissionv1.Variable{Name: "forbidden", Expression: t.forbidden},
		),
		Validations: []admissionv1.Validation{{
			Expression: "!" + isProbe + " && (!variables.covered || variables.excluded || !variables.forbidden)",
			Message:    message,
			// Clients answer the default, Invalid, by deleting the object when told to force.
			Reason: new(metav1.StatusReasonForbidden),
		}},
	}
}

func (p Platform) exempt(plan Plan, t template) string {
	healing := selfHealing(p.Operators)
	if t.steadiesAutoscalers {
		healing = allOf(subresource+` != "scale"`, healing)
	}
	return anyOf(append([]string{healing, user + " == " + quote(p.Controller)}, listedIn(plan.Spec.Exemptions)...)...)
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

func refusal(plan Plan, id v1alpha1.TemplateID, t template, until string) string {
	verb := "refuses"
	if plan.Spec.Mode == v1alpha1.ModeAudit {
		verb = "is in audit mode, but would refuse"
	}
	return fmt.Sprintf("Telark protection plan %q %s %s (rule %s) until %s", plan.Name, verb, t.refuses, id, until)
}

// untilWhen gives the end as its author wrote it, and in UTC too where that differs.
func untilWhen(spec *v1alpha1.ProtectionPlanSpec) (string, error) {
	w, err := window.Of(spec)
	if err != nil || w.Permanent() {
		return "it is canceled: the plan is permanent", err
	}
	if _, offset := w.End.Zone(); offset != 0 {
		return fmt.Sprintf("%s (%s)", w.End.Format(time.RFC3339), w.End.UTC().Format(time.RFC3339)), nil
	}
	return w.End.Format(time.RFC3339), nil
}
