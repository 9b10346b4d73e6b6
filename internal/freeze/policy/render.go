// Package policy renders a plan as ValidatingAdmissionPolicies, which kube-apiserver enforces
// whether or not Telark is running.
package policy

import (
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/refusal"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/internal/platform/safetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// PlanLabel holds the name of the plan that a policy was rendered for.
	PlanLabel = "telark.io/protection-plan"

	templateLabel = "telark.io/template-id"
)

// Platform is what the policies of all plans have in common.
type Platform struct {
	// Controller is the user name of Telark's controllers.
	// The policies exempt it, because the controllers check their own writes against the plans.
	Controller string
	Operators  []v1alpha1.OperatorExemption
	// ArgoCD lists Argo CD's users. The policies allow their dry-runs.
	// If a policy refuses Argo CD's server-side diff, Argo CD later shows Synced although it applied nothing.
	ArgoCD []string
}

// Published builds the Platform from the TelarkConfig's status, so that clients can compute verdicts themselves.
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

// Plan is a plan's approved spec, with its scope resolved.
type Plan struct {
	Name  string
	Spec  *v1alpha1.ProtectionPlanSpec
	Scope Scope
	// Exceptions may include exceptions that have ended.
	Exceptions []v1alpha1.Exception
}

// Render returns one policy for each of the plan's templates. It returns several for each if the scope is too large for
// one, and none if the scope is empty. It sets every field that kube-apiserver would default, so that the stored policy
// compares equal. CEL has no clock, so the policies reflect the window and the exceptions at the given time.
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
				annotations: map[string]string{"telark.io/plan-name": plan.Spec.Name, "telark.io/created-by": safetext.Clip(plan.Spec.CreatedBy, 256)},
				mode:        plan.Spec.Mode, scope: plan.Scope, template: t, coverage: coverage,
				exempt: p.exempt(plan, t, at), excluded: excluded(plan.Spec.Scope.Exclusions),
				message: refusal.Message{
					Plan: plan.Name, Rule: listed.TemplateID, Refuses: t.refuses, Until: until, Audit: plan.Spec.Mode == v1alpha1.ModeAudit,
					Description: ptr.Deref(plan.Spec.Description, ""),
				}.String(),
			}.render())
		}
	}
	return rendered, nil
}

func (t template) coverages(scope Scope) [][]admissionv1.Variable {
	if t.wholeNamespaces && !scope.WholeNamespaces() {
		// The expression for exclusions needs the identity variables.
		return [][]admissionv1.Variable{append(slices.Clone(identity), admissionv1.Variable{Name: "covered", Expression: "true"})}
	}
	return scopeVariables(scope)
}

func (p Platform) exempt(plan Plan, t template, at time.Time) []string {
	healing := selfHealing(p.Operators, t.operatorsOnlyIf)
	if t.preventsDeletions {
		healing = allOf("!"+deletesAtSecondHand, healing)
	}
	if t.stopsAutoscalers {
		healing = allOf(subresource+` != "scale"`, healing)
	}
	exempt := anyOf(healing, user+" == "+quote(p.Controller), allOf(isDryRun, p.byArgoCD()))
	return slices.Concat([]string{exempt}, listedIn(plan.Spec.Exemptions), listedIn(exception.Holders(plan.Exceptions, at)))
}

// maxExpression is just below the 100,000 characters that CEL parses.
const maxExpression = 99_000

// CheckRenderable returns an error if kube-apiserver would refuse the policies of a spec. The objects of its
// applications do not matter, because Render spreads them over as many policies as they need.
func CheckRenderable(spec *v1alpha1.ProtectionPlanSpec) error {
	// Escapes can make these lists ten times as long as they look. The schema's limits keep all others short enough.
	for _, expression := range append(listedIn(spec.Exemptions), excluded(spec.Scope.Exclusions)) {
		if length := utf8.RuneCountInString(expression); length > maxExpression {
			return fmt.Errorf("its exemptions or exclusions take %d characters in an admission policy, where the limit is %d; list fewer, or shorter names",
				length, maxExpression)
		}
	}
	return nil
}

// untilWhen formats the end of the window in the plan's own time zone. It adds the UTC time if that differs.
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
