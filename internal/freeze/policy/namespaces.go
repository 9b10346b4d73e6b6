package policy

import (
	"fmt"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"

	"github.com/telark/apiserver/internal/freeze/selector"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// With tells a scope what its selector is known to cover. It ignores a selection that was made for another selector.
func (s Scope) With(known *v1alpha1.Selection) Scope {
	if known != nil && s.selector != nil && known.Selector == selector.Text(s.selector) {
		s.selection = *known
	}
	return s
}

// HasSelector reports whether the scope can reach namespaces that it does not know of.
func (s Scope) HasSelector() bool { return s.selector != nil }

// Selects reports whether the scope's selector covers a namespace with these labels, known or not.
func (s Scope) Selects(namespace string, has labels.Set) bool {
	if s.selector == nil || slices.Contains(s.selection.Excluded, namespace) {
		return false
	}
	has = labels.Merge(has, labels.Set{corev1.LabelMetadataName: namespace})
	return selector.Of(s.selector).Matches(has) && !s.unlessApproved().Matches(has)
}

func (s Scope) unlessApproved() labels.Selector {
	parsed, err := labels.Parse(s.selection.UnlessApproved)
	if err != nil || parsed.Empty() {
		return labels.Nothing()
	}
	return parsed
}

// A coverage is the part of a scope that one policy takes.
type coverage struct {
	namespaces *metav1.LabelSelector
	// variables define "covered".
	variables []admissionv1.Variable
}

// wholeNamespaces has one coverage for the namespaces that a scope names and one for its selector,
// because a policy's namespaceSelector cannot say "or".
func (s Scope) wholeNamespaces() []coverage {
	var sets []admissionv1.Variable
	for i, part := range split(s.Named(), maxMembers) {
		sets = append(sets, admissionv1.Variable{Name: fmt.Sprint("namespaces", i), Expression: set(part)})
	}
	isKnown := func(namespace string) string {
		var lookups []string
		for _, known := range sets {
			lookups = append(lookups, namespace+" in variables."+known.Name)
		}
		return anyOf(lookups...)
	}
	covering := func(otherwise string) []admissionv1.Variable {
		return append(slices.Clip(sets), admissionv1.Variable{Name: "covered", Expression: choose(otherwise,
			// A policy cannot see where a CRD has objects, so it covers every CRD of a namespaced kind.
			branch{isCRD, isNamespacedCRD},
			branch{isVolume, allOf(isBound, isKnown(`variables.target.?spec.?claimRef.?namespace.orValue("")`))},
		)})
	}
	var all []coverage
	if named := sortedSet(slices.Concat(s.namespaces, s.selection.Departed)); len(named) > 0 {
		all = append(all, coverage{byName(named), covering("true")})
	}
	if s.selector != nil {
		followed := func(namespace string) string {
			return anyOf("!"+hasLabels(namespace, s.unlessApproved()), isKnown(requestNamespace))
		}
		all = append(all, coverage{s.excluding(s.selector), covering(choose(
			anyOf("namespaceObject == null", followed("namespaceObject")),
			// kube-apiserver selects by the new labels, but the write that brings a namespace into the scope must pass.
			branch{isNamespace, allOf(hasLabels("oldObject", selector.Of(s.selector)), followed("oldObject"))},
		))})
	}
	return all
}

// excluding narrows a selector to the namespaces that the scope neither excludes nor lists.
func (s Scope) excluding(selected *metav1.LabelSelector) *metav1.LabelSelector {
	narrowed := selected.DeepCopy()
	if names := sortedSet(slices.Concat(s.selection.Excluded, s.namespaces)); len(names) > 0 {
		narrowed.MatchExpressions = append(narrowed.MatchExpressions,
			metav1.LabelSelectorRequirement{Key: corev1.LabelMetadataName, Operator: metav1.LabelSelectorOpNotIn, Values: names})
	}
	return narrowed
}

// hasLabels returns CEL that is true if an object's labels match a selector.
func hasLabels(object string, s labels.Selector) string {
	requirements, selectable := s.Requirements()
	if !selectable {
		return "false"
	}
	var terms []string
	for _, r := range requirements {
		label := fmt.Sprintf("dyn(%s).metadata.?labels[?%s]", object, quote(r.Key()))
		term := label + ".hasValue()"
		if values := r.ValuesUnsorted(); len(values) > 0 {
			term = label + `.orValue("?") in ` + list(sortedSet(values)) // No label can have that value.
		}
		if slices.Contains([]selection.Operator{selection.NotIn, selection.NotEquals, selection.DoesNotExist}, r.Operator()) {
			term = "!(" + term + ")"
		}
		terms = append(terms, term)
	}
	return allOf(sortedSet(terms)...)
}

// KeepLabels is the rule that keeps a namespace from dropping out of a plan's selector.
const KeepLabels v1alpha1.TemplateID = "keep-labels"

// renderLabelGuard returns the policy for KeepLabels. The plan's other policies never see such a write, because
// kube-apiserver selects them by the new labels. Nobody is exempt: the write would lift the freeze for everyone.
func (p Platform) renderLabelGuard(plan Plan) Rendered {
	selected, verb := selector.Of(plan.Scope.selector), "refuses"
	if plan.Spec.Mode == v1alpha1.ModeAudit {
		verb = "is in audit mode, but would refuse"
	}
	d := plan.draft("labels", KeepLabels, v1alpha1.PurposeLabels)
	d.template = template{rules: []rule{onNamespaceUpdate}, forbidden: "!" + hasLabels("object", selected)}
	d.coverage = coverage{plan.Scope.excluding(&metav1.LabelSelector{}), []admissionv1.Variable{{
		Name: "covered", Expression: allOf(hasLabels("oldObject", selected), "!"+hasLabels("oldObject", plan.Scope.unlessApproved())),
	}}}
	d.excluded = "false"
	d.message = fmt.Sprintf("Telark protection plan %q %s a change of labels that takes a namespace out of its namespaceSelector (rule %s). "+
		"To release the namespace, edit the plan's selector. For details, run: kubectl telark status", plan.Name, verb, KeepLabels)
	return d.render(p.Engine)
}
