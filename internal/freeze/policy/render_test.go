package policy

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/refusal"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func renderOne(t *testing.T, plan Plan) Rendered {
	t.Helper()
	rendered, err := platform.Render(plan, now)
	require.NoError(t, err)
	require.Len(t, rendered, 1)
	return rendered[0]
}

func TestEachTemplateHasAPolicyAndABindingForIt(t *testing.T) {
	var templates []v1alpha1.TemplateID
	for _, p := range fullFreeze(t) {
		templates = append(templates, p.Template())
		assert.Equal(t, "holiday", p.Policy.Labels[PlanLabel])
		assert.Equal(t, p.Policy.Name, p.Binding.Spec.PolicyName)
		assert.Equal(t, new(metav1.StatusReasonForbidden), p.Policy.Spec.Validations[0].Reason, "a tool may answer Invalid by deleting the object")
	}
	assert.Equal(t, []v1alpha1.TemplateID{v1alpha1.BlockCreate, v1alpha1.BlockUpdate, v1alpha1.BlockDelete}, templates)
}

func TestAuditModeWarnsAndNeverRefuses(t *testing.T) {
	plan := planOf(v1alpha1.BlockCreate)
	enforcing := renderOne(t, plan)
	assert.True(t, enforcing.Denies())
	assert.Equal(t, new(admissionv1.Fail), enforcing.Policy.Spec.FailurePolicy)

	plan.Spec.Mode = v1alpha1.ModeAudit
	auditing := renderOne(t, plan)
	assert.False(t, auditing.Denies())
	assert.Equal(t, new(admissionv1.Ignore), auditing.Policy.Spec.FailurePolicy)
	assert.ElementsMatch(t, []admissionv1.ValidationAction{admissionv1.Warn, admissionv1.Audit}, auditing.Binding.Spec.ValidationActions)
	assert.Contains(t, refusalOf(t, policiesOf(t, plan), create("Pod", "")), "audit mode")
}

func TestARefusalNamesThePlanTheRuleAndTheEnd(t *testing.T) {
	endingAt := func(end string) func(*v1alpha1.ProtectionPlanSpec) {
		return func(s *v1alpha1.ProtectionPlanSpec) {
			s.TimeMode, s.TimeRange = v1alpha1.TimeModeTimeRange, &v1alpha1.TimeRange{StartAt: "2026-12-24T00:00Z", EndAt: end}
		}
	}
	for until, schedule := range map[string]func(*v1alpha1.ProtectionPlanSpec){
		"it is canceled: the plan is permanent":            func(*v1alpha1.ProtectionPlanSpec) {},
		"2027-01-04T08:00:00Z":                             endingAt("2027-01-04T08:00Z"),
		"2027-01-04T08:00:00+01:00 (2027-01-04T07:00:00Z)": endingAt("2027-01-04T08:00+01:00"),
		"2026-12-28T08:00:00Z": func(s *v1alpha1.ProtectionPlanSpec) {
			s.TimeMode = v1alpha1.TimeModeRecurring
			s.Recurrence = &v1alpha1.Recurrence{TimeZone: "UTC", Windows: []v1alpha1.RecurringWindow{{Cron: "0 16 * * FRI", Duration: "64h"}}}
		},
	} {
		plan := planOf(v1alpha1.BlockCreate)
		schedule(plan.Spec)
		assert.Equal(t, `Telark protection plan "holiday" refuses creating objects (rule block-create) until `+until+". For details, run: kubectl telark status",
			refusalOf(t, policiesOf(t, plan), create("Pod", "")))
	}
}

func TestAPolicyKeepsItsNameUntilItsEffectChanges(t *testing.T) {
	installed := []Rendered{renderOne(t, planOf(v1alpha1.BlockCreate))}
	for name, c := range map[string]struct {
		change func(*Plan)
		keeps  bool
	}{
		"a title":            {func(p *Plan) { p.Spec.Name = "Holiday" }, true},
		"an ended exception": {func(p *Plan) { p.Exceptions = []v1alpha1.Exception{{User: "dave", ExpiresAt: metav1.NewTime(now)}} }, true},
		"a repeated name":    {func(p *Plan) { p.Scope = Union(p.Scope, p.Scope) }, true},
		"the mode":           {func(p *Plan) { p.Spec.Mode = v1alpha1.ModeAudit }, false},
		"the namespaces":     {func(p *Plan) { p.Scope = ScopeOf(v1alpha1.PlanScope{Namespaces: []string{"bank"}}) }, false},
		"an exemption":       {func(p *Plan) { p.Spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"olga"}} }, false},
		"an exclusion":       {func(p *Plan) { p.Spec.Scope.Exclusions = &v1alpha1.ScopeExclusions{Kinds: []string{"Pod"}} }, false},
		"a running exception": {func(p *Plan) {
			p.Exceptions = []v1alpha1.Exception{{User: "dave", ExpiresAt: metav1.NewTime(now.Add(time.Hour))}}
		}, false},
	} {
		plan := planOf(v1alpha1.BlockCreate)
		c.change(&plan)
		assert.Equal(t, c.keeps, Includes(installed, renderOne(t, plan).Policy.Name), name)
	}
}

func TestAPolicyObjectsOnlyToItsOwnProbe(t *testing.T) {
	policies := policiesOf(t, planOf(v1alpha1.BlockUpdate))
	hash := refusal.HashIn(policies[0].Policy.Name)
	// The controllers send it, although they are exempt from the rest of the policy.
	probe := func(annotated string) request {
		return create("ClusterRole", fmt.Sprintf("metadata: {annotations: {%s: %q}}", ProbeAnnotation, annotated)).in("").named(ProbeName(hash)).by(platform.Controller)
	}
	assertRefused(t, policies, requests{"its own": probe(hash).dry()})
	assertAllowed(t, policies, requests{"another's": probe(hash + "0").dry(), "a real write": probe(hash)})
}

func TestAPlanThatCannotBeRenderedSaysWhy(t *testing.T) {
	timeless := planOf(v1alpha1.BlockCreate)
	timeless.Spec.TimeMode = v1alpha1.TimeModeTimeRange
	for cause, plan := range map[string]Plan{`unknown template "block-some"`: planOf("block-some"), "spec.timeRange is missing": timeless} {
		_, err := sharedCompiler.CompileWithoutExceptions(plan, now)
		assert.ErrorContains(t, err, cause)
	}
}

func TestAnApplicationThatRunsNowhereHasNoPolicy(t *testing.T) {
	assert.Empty(t, policiesOf(t, planOf(v1alpha1.BlockCreate).forApplication("not-deployed")))
}

func TestAClientRendersTheSamePolicyFromThePublishedSettings(t *testing.T) {
	config := &v1alpha1.TelarkConfig{ObjectMeta: metav1.ObjectMeta{Namespace: "telark"}}
	config.Status.Exemptions = &v1alpha1.ClusterExemptions{Operators: platform.Operators, ArgoCDUsers: platform.ArgoCD}
	rendered, err := Published(config).Render(planOf(v1alpha1.BlockCreate), now)
	require.NoError(t, err)
	assert.Equal(t, []Rendered{renderOne(t, planOf(v1alpha1.BlockCreate))}, rendered)
}
