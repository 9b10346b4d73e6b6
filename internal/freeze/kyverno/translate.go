package kyverno

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/freeze/policy"
)

// noReports keeps Kyverno from writing a report into a frozen namespace for each write. The journal is the record.
const noReports = "reports.kyverno.io/disabled"

// namesObject begins a message. kube-apiserver names the refused object only for its own policies.
const namesObject = `request.resource.resource + ' "' + string(variables.target.metadata.?name.orValue("")) + '": '`

// Translate returns the ValidatingPolicy that refuses what a rendered policy does.
//
// Kyverno copies a policy's match conditions into its webhook, but only if kube-apiserver can evaluate them all.
// A write that they leave out then passes while Kyverno is down, which is what keeps the cluster healing itself.
func Translate(rendered policy.Rendered) *ValidatingPolicy {
	native := rendered.Policy.DeepCopy()
	native.Labels[noReports] = "true"
	spec := native.Spec
	useKyvernosClock(&spec)
	for i, v := range spec.Validations {
		spec.Validations[i].MessageExpression = namesObject + " + " + cmp.Or(v.MessageExpression, strconv.Quote(v.Message))
	}
	spec.MatchConditions = append(spec.MatchConditions, notExcluded(spec.MatchConstraints.ExcludeResourceRules))
	return &ValidatingPolicy{ObjectMeta: native.ObjectMeta, Spec: ValidatingPolicySpec{
		ValidatingAdmissionPolicySpec: spec,
		ValidationActions:             rendered.Binding.Spec.ValidationActions,
		Evaluation:                    Evaluation{Admission: Switch{Enabled: true}},
	}}
}

// useKyvernosClock replaces the Lease with a function that only Kyverno has. A match condition that reads the time
// therefore becomes part of each validation.
func useKyvernosClock(spec *admissionv1.ValidatingAdmissionPolicySpec) {
	retimed := strings.NewReplacer(policy.ClockNow, "time.now()").Replace
	var (
		timeless  []admissionv1.MatchCondition
		unmatched string
	)
	for _, condition := range spec.MatchConditions {
		if strings.Contains(condition.Expression, policy.ClockNow) {
			unmatched += "!(" + condition.Expression + ") || "
		} else {
			timeless = append(timeless, condition)
		}
	}
	spec.ParamKind, spec.MatchConditions = nil, timeless
	for i := range spec.Variables {
		spec.Variables[i].Expression = retimed(spec.Variables[i].Expression)
	}
	for i := range spec.Validations {
		v := &spec.Validations[i]
		v.Expression, v.MessageExpression = retimed(unmatched+v.Expression), retimed(v.MessageExpression)
	}
}

// notExcluded repeats the excluded resources, which Kyverno leaves out of its webhook. Leases are among them.
func notExcluded(excluded []admissionv1.NamedRuleWithOperations) admissionv1.MatchCondition {
	var terms []string
	for _, rule := range excluded {
		for _, resource := range rule.Resources {
			terms = append(terms, fmt.Sprintf(`!(request.resource.group == %q && %q in ["*", request.resource.resource])`, rule.APIGroups[0], resource))
		}
	}
	return admissionv1.MatchCondition{Name: "not-excluded", Expression: strings.Join(terms, " &&\n")}
}
