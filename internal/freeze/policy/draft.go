package policy

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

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
	purpose             v1alpha1.PolicyPurpose
	mode                v1alpha1.PlanMode
	scope               Scope
	template            template
	coverage            coverage
	// exempt lists the expressions for the users to whom the policy does not apply.
	exempt   []string
	excluded string
	passes   []pass
	message  string
	// timetable is set for a clocked policy. Its markedMessage has untilMark in place of the window's end.
	timetable     timetable
	markedMessage string
}

// render gives each engine's policy a name of its own, so that a probe tells them apart while the engine changes.
func (d draft) render(engine Engine) Rendered {
	// The spec contains its own hash, so compute the hash with that value left blank.
	blank, _ := json.Marshal(d.spec("")) // Plain data always encodes.
	name := refusal.PolicyName(d.stem, sha256.Sum256(append(blank, engine...)))
	hash := refusal.HashIn(name)
	meta := metav1.ObjectMeta{Name: name, Labels: managed.Labels(d.labels), Annotations: map[string]string{"telark.io/render-hash": hash}}
	maps.Copy(meta.Annotations, d.annotations)
	return Rendered{
		Policy:  &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: meta, Spec: d.spec(hash)},
		Binding: d.binding(*meta.DeepCopy()),
		Scope:   d.scope,
		Purpose: d.purpose,
	}
}

const isDryRun = "request.?dryRun.orValue(false)"

var isProbe = isResource(rbacv1.GroupName, "clusterroles")

func (d draft) spec(hash string) admissionv1.ValidatingAdmissionPolicySpec {
	failurePolicy := admissionv1.Fail
	if d.mode == v1alpha1.ModeAudit {
		failurePolicy = admissionv1.Ignore
	}
	spec := admissionv1.ValidatingAdmissionPolicySpec{
		FailurePolicy: &failurePolicy,
		MatchConstraints: &admissionv1.MatchResources{
			NamespaceSelector: d.coverage.namespaces,
			ObjectSelector:    &metav1.LabelSelector{},
			MatchPolicy:       new(admissionv1.Equivalent),
			// The probe is cluster-scoped, so it works before the plan's namespaces exist.
			ResourceRules:        append(slices.Clip(d.template.rules), onCluster(stores, rbacv1.GroupName, "clusterroles", ProbeName(hash))),
			ExcludeResourceRules: neverMatched,
		},
		MatchConditions: d.matchConditions(hash),
		Variables: distinct(slices.Concat([]admissionv1.Variable{target, hook}, d.coverage.variables, d.template.variables, passVariables(d.passes),
			[]admissionv1.Variable{{Name: "excluded", Expression: d.excluded}, {Name: "forbidden", Expression: d.template.forbidden}})),
		Validations: d.validations(),
	}
	if d.timetable != nil {
		spec.ParamKind = new(clockKind)
	}
	return spec
}

// distinct keeps the first variable of each name.
func distinct(variables []admissionv1.Variable) []admissionv1.Variable {
	seen := sets.New[string]()
	return slices.DeleteFunc(variables, func(v admissionv1.Variable) bool {
		defer seen.Insert(v.Name)
		return seen.Has(v.Name)
	})
}

// matchConditions has one condition for each list of users, because CEL limits the length of an expression.
// kube-apiserver converts the objects for CEL once for the conditions, and three more times if they match.
func (d draft) matchConditions(hash string) []admissionv1.MatchCondition {
	conditions := []admissionv1.MatchCondition{{Name: "may-be-refused", Expression: choose(
		"!"+anyOf(changesOnlyStatus, cmp.Or(d.template.plainlyAllowed, "false")),
		branch{isProbe, allOf(isDryRun, annotation("object", ProbeAnnotation)+" == "+quote(hash))},
	)}}
	if d.timetable != nil {
		conditions = append(conditions, admissionv1.MatchCondition{Name: "in-a-window", Expression: anyOf(isProbe, "size("+d.timetable.openWindows()+") > 0")})
	}
	for i, exempt := range d.exempt {
		conditions = append(conditions, admissionv1.MatchCondition{Name: fmt.Sprint("not-exempt-", i+1), Expression: anyOf(isProbe, "!("+exempt+")")})
	}
	return conditions
}

func (d draft) validations() []admissionv1.Validation {
	const inScope = "variables.covered && !variables.excluded"
	refuse := func(when, preface string) admissionv1.Validation {
		// The default reason is Invalid. Clients that run with a force option react to it by deleting the object.
		v := admissionv1.Validation{Expression: "!" + when, Message: preface + d.message, Reason: new(metav1.StatusReasonForbidden)}
		if len(d.timetable) > 1 {
			v.MessageExpression = d.timetable.message(preface + d.markedMessage)
		}
		return v
	}
	forbidden := []string{allOf(inScope, "variables.forbidden")}
	if d.template.preventsDeletions || d.template.refusesHooks {
		forbidden = append(forbidden, allOf(beginsUninstall, "variables.covered"))
	}
	var validations []admissionv1.Validation
	if tooLarge := d.template.tooLarge; tooLarge != "" {
		validations = append(validations, refuse(allOf("!"+isProbe, inScope, tooLarge, "!variables.passes"), "This object is too large to check. "))
		// kube-apiserver evaluates every validation, so the second must skip what the first refuses.
		forbidden[0] = allOf(inScope, "!"+tooLarge, "variables.forbidden")
	}
	return append(validations, refuse(anyOf(isProbe, allOf(anyOf(forbidden...), "!variables.passes")), ""))
}

func (d draft) binding(meta metav1.ObjectMeta) *admissionv1.ValidatingAdmissionPolicyBinding {
	spec := admissionv1.ValidatingAdmissionPolicyBindingSpec{PolicyName: meta.Name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny}}
	if d.mode == v1alpha1.ModeAudit {
		spec.ValidationActions = []admissionv1.ValidationAction{admissionv1.Warn, admissionv1.Audit}
	}
	switch {
	case d.timetable == nil:
	case d.purpose == v1alpha1.PurposeFreeze:
		spec.ParamRef = clockLeases(admissionv1.DenyAction) // The loss of the clock must not lift a freeze.
	default:
		spec.ParamRef = clockLeases(admissionv1.AllowAction)
	}
	return &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: meta, Spec: spec}
}
