// Package policy renders a plan as ValidatingAdmissionPolicies, which kube-apiserver enforces
// whether or not Telark is running.
package policy

import (
	"fmt"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/refusal"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// PlanLabel holds the name of the plan that a policy was rendered for.
	PlanLabel = "telark.io/protection-plan"

	templateLabel = "telark.io/template-id"
)

// Platform is what the policies of all plans have in common.
type Platform struct {
	// Controller is the user name of Telark's controllers, which check the plans themselves.
	Controller string
	Operators  []v1alpha1.OperatorExemption
	// ArgoCD lists Argo CD's users. Their dry-runs pass: when its server-side diff is refused, it
	// later shows Synced with nothing applied.
	ArgoCD []string
}

// Published returns the platform as clients can know it, for their own verdicts.
func Published(config *v1alpha1.TelarkConfig) Platform {
	platform := Platform{Controller: ControllerIn(config.Namespace)}
	if exemptions := config.Status.Exemptions; exemptions != nil {
		platform.Operators, platform.ArgoCD = exemptions.Operators, exemptions.ArgoCDUsers
	}
	return platform
}

// ControllerIn returns the user name of the controllers of a release.
func ControllerIn(namespace string) string {
	return serviceAccountPrefix + namespace + ":telark-controllers"
}

// Plan is the spec in force, with its scope resolved.
type Plan struct {
	Name  string
	Spec  *v1alpha1.ProtectionPlanSpec
	Scope Scope
	// Exceptions may hold some that have ended.
	Exceptions []v1alpha1.Exception
}

// Render returns a policy for each of the plan's templates, or several where its scope is too large
// for one, or none if that is empty. Every field that kube-apiserver would default is set, so what
// it stores compares equal. CEL has no clock, so the policies are for the window and the exceptions
// of one moment.
func (p Platform) Render(plan Plan, at time.Time) ([]Rendered, error) {
	until, err := untilWhen(plan.Spec, at)
	if err != nil || plan.Scope.Empty() {
		return nil, err
	}
	var rendered []Rendered
	for _, listed := range plan.Spec.Policies {
		t, err := templateFor(listed)
		if err != nil {
			return nil, err
		}
		for _, coverage := range t.coverages(plan.Scope) {
			rendered = append(rendered, draft{
				stem:        plan.Name + "-" + t.code,
				labels:      map[string]string{PlanLabel: plan.Name, templateLabel: string(listed.TemplateID)},
				annotations: map[string]string{"telark.io/plan-name": plan.Spec.Name, "telark.io/created-by": plan.Spec.CreatedBy},
				mode:        plan.Spec.Mode, scope: plan.Scope, template: t, coverage: coverage,
				exempt: p.exempt(plan, t, at), excluded: excluded(plan.Spec.Scope.Exclusions),
				message: refusal.Message{
					Plan: plan.Name, Rule: listed.TemplateID, Refuses: t.refuses, Until: until, Audit: plan.Spec.Mode == v1alpha1.ModeAudit,
				}.String(),
			}.render())
		}
	}
	return rendered, nil
}

func (t template) coverages(scope Scope) [][]admissionv1.Variable {
	if t.wholeNamespaces && !scope.WholeNamespaces() {
		// Exclusions need the object's identity.
		return [][]admissionv1.Variable{append(slices.Clone(identity), admissionv1.Variable{Name: "covered", Expression: "true"})}
	}
	return scopeVariables(scope)
}

func (p Platform) exempt(plan Plan, t template, at time.Time) string {
	healing := selfHealing(p.Operators, t.operatorsOnlyIf)
	if t.steadiesAutoscalers {
		healing = allOf(subresource+` != "scale"`, healing)
	}
	exempt := []string{healing, user + " == " + quote(p.Controller)}
	if len(p.ArgoCD) > 0 {
		exempt = append(exempt, allOf(isDryRun, user+" in "+list(p.ArgoCD)))
	}
	return anyOf(slices.Concat(exempt, listedIn(plan.Spec.Exemptions), listedIn(exception.Holders(plan.Exceptions, at)))...)
}

// untilWhen gives the end as its author wrote it, and in UTC too where that differs.
func untilWhen(spec *v1alpha1.ProtectionPlanSpec, at time.Time) (string, error) {
	schedule, err := window.Of(spec)
	if err != nil {
		return "", err
	}
	w := schedule.At(at)
	if w.Permanent() {
		return "it is canceled: the plan is permanent", nil
	}
	if _, offset := w.End.Zone(); offset != 0 {
		return fmt.Sprintf("%s (%s)", w.End.Format(time.RFC3339), w.End.UTC().Format(time.RFC3339)), nil
	}
	return w.End.Format(time.RFC3339), nil
}
