// Package policy renders a plan as ValidatingAdmissionPolicies, which kube-apiserver enforces
// whether or not Telark is running. Package kyverno translates them for the other engine.
package policy

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"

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

// Engine names what applies the policies.
type Engine string

// The engines. Native is kube-apiserver itself.
const (
	Native  Engine = "native"
	Kyverno Engine = "kyverno"
)

// Platform is what the policies of all plans have in common.
type Platform struct {
	Engine Engine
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
	// Ended is the window that approvers ended early, if any.
	Ended *v1alpha1.EndedWindow
	// Clocked makes the policies follow the cluster's clock, so that they keep to the plan without the controllers.
	Clocked bool
}

// Render returns the policies for the window that is open at the given time, or else for the next. They refuse at
// once, even if that window has not opened. There is one for each template, or several if the scope is too large for
// one, and none if the scope is empty. They have every field that kube-apiserver would default, so that a stored
// policy compares equal.
func (p Platform) Render(plan Plan, at time.Time) ([]Rendered, error) {
	schedule, err := plan.schedule()
	if err != nil {
		return nil, err
	}
	windows := timetable{schedule.At(at)}
	if ahead, _ := plan.windowsAhead(at); plan.Clocked && len(ahead) > 0 {
		windows = ahead
	}
	windows[0].Start = time.Unix(0, 0)
	return p.render(plan, v1alpha1.PurposeFreeze, windows, at)
}

// RenderScheduled returns the policies for the time before a window. Unless the plan is clocked and a window opens
// before the horizon, they refuse nothing but a change of labels.
func (p Platform) RenderScheduled(plan Plan, at time.Time) ([]Rendered, error) {
	windows, err := plan.windowsAhead(at)
	if err != nil {
		return nil, err
	}
	if !plan.Clocked {
		windows = nil
	}
	return p.render(plan, v1alpha1.PurposeStandby, windows, at)
}

func (p Platform) render(plan Plan, purpose v1alpha1.PolicyPurpose, windows timetable, at time.Time) ([]Rendered, error) {
	var rendered []Rendered
	if plan.Scope.HasSelector() {
		rendered = append(rendered, p.renderLabelGuard(plan))
	}
	if len(windows) == 0 || plan.Scope.Empty() {
		return rendered, nil
	}
	for _, listed := range plan.Spec.Policies {
		t, err := templateFor(listed)
		if err != nil {
			return nil, err
		}
		d := plan.draft(t.code, listed.TemplateID, purpose)
		d.template, d.exempt, d.excluded, d.passes = t, p.exempt(plan, t), excluded(plan.Spec.Scope.Exclusions), plan.passes(at, plan.Clocked)
		message := refusal.Message{
			Plan: plan.Name, Rule: listed.TemplateID, Refuses: t.refuses, Until: untilWhen(windows[0]), Audit: plan.Spec.Mode == v1alpha1.ModeAudit,
			Description: ptr.Deref(plan.Spec.Description, ""),
		}
		if d.message = message.String(); plan.Clocked {
			message.Until = untilMark
			d.timetable, d.markedMessage = windows, message.String()
		}
		for _, d.coverage = range t.coverages(plan.Scope) {
			rendered = append(rendered, d.render(p.Engine))
		}
	}
	return rendered, nil
}

func (plan Plan) draft(code string, rule v1alpha1.TemplateID, purpose v1alpha1.PolicyPurpose) draft {
	return draft{
		stem:        plan.Name + "-" + code,
		labels:      map[string]string{PlanLabel: plan.Name, templateLabel: string(rule)},
		annotations: map[string]string{"telark.io/plan-name": plan.Spec.Name, "telark.io/created-by": safetext.Clip(plan.Spec.CreatedBy, 256)},
		purpose:     purpose, mode: plan.Spec.Mode, scope: plan.Scope,
	}
}

func (t template) coverages(scope Scope) []coverage {
	if scope.WholeNamespaces() {
		return scope.wholeNamespaces()
	}
	var all []coverage
	covering := func(expression string) {
		// The expression for exclusions needs the identity variables.
		all = append(all, coverage{scope.NamespaceSelector(), append(slices.Clone(identity), admissionv1.Variable{Name: "covered", Expression: expression})})
	}
	switch {
	case t.wholeNamespaces:
		covering("true")
	case t.byPodName:
		for _, expression := range isPodOf(scope.members) {
			covering(expression)
		}
	default:
		for _, variables := range applicationVariables(scope) {
			all = append(all, coverage{scope.NamespaceSelector(), variables})
		}
	}
	return all
}

func (p Platform) exempt(plan Plan, t template) []string {
	heals := func(healing string) string {
		if t.preventsDeletions {
			healing = allOf("!"+deletesAtSecondHand, healing)
		}
		if t.stopsAutoscalers {
			healing = allOf(subresource+` != "scale"`, healing)
		}
		return healing
	}
	exempt := []string{anyOf(heals(selfHealing(p.Operators, t.operatorsOnlyIf)), user+" == "+quote(p.Controller), allOf(isDryRun, p.byArgoCD()))}
	// It stands apart, because the time to compile an expression grows with the square of its length.
	if partly := partlyListedForOperator(p.Operators); partly != "" {
		exempt = append(exempt, heals(allOf(cmp.Or(t.operatorsOnlyIf, "true"), partly)))
	}
	return append(exempt, listedIn(plan.Spec.Exemptions)...)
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
func untilWhen(w window.Window) string {
	if w.Permanent() {
		return "it is canceled: the plan is permanent"
	}
	if _, offset := w.End.Zone(); offset != 0 {
		return fmt.Sprintf("%s (%s)", w.End.Format(time.RFC3339), w.End.UTC().Format(time.RFC3339))
	}
	return w.End.Format(time.RFC3339)
}
