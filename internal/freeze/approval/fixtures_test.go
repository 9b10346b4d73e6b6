package approval_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

type spec = v1alpha1.ProtectionPlanSpec

var (
	now          = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	afterHoliday = time.Date(2027, 1, 4, 7, 0, 0, 0, time.UTC)
)

// holiday returns a spec for Production, with the edits applied.
func holiday(edits ...func(*spec)) spec {
	s := spec{
		Scope: v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: []string{"shop"}},
		Policies: []v1alpha1.PlanPolicy{
			{TemplateID: v1alpha1.BlockUpdate},
			{TemplateID: v1alpha1.BlockImageTags, Params: &v1alpha1.PolicyParams{Tags: []string{"latest"}}},
		},
		Mode: v1alpha1.ModeEnforce, TimeMode: v1alpha1.TimeModeTimeRange, EnvironmentRef: "Production",
		TimeRange: &v1alpha1.TimeRange{StartAt: "2026-12-24T18:00:00+01:00", EndAt: "2027-01-04T08:00:00+01:00"},
	}
	for _, edit := range edits {
		edit(&s)
	}
	return s
}

func staging(s *spec)  { s.EnvironmentRef = "Staging" }
func auditing(s *spec) { s.Mode = v1alpha1.ModeAudit }

func by(user string) approval.Act { return approval.Act{User: user, Time: now} }

func withReason(user string) approval.Act {
	return approval.Act{User: user, Time: now, Comment: "over"}
}

func noAliases(name string) []string { return []string{name} }

// store saves a change as the API server does.
func store(plan *v1alpha1.ProtectionPlan, user string, aliases func(string) []string, change func()) {
	old := plan.DeepCopy()
	change()
	approval.RecordEdit(plan, old, user, now, aliases)
	plan.Namespace, plan.Name, plan.UID, plan.Generation = "telark", "holiday", "uid", plan.Generation+1
}

func write(plan *v1alpha1.ProtectionPlan, user string, s spec) {
	store(plan, user, noAliases, func() { plan.Spec = s })
}

// edited writes a spec, and brings the status up to date as the controllers do.
func edited(plan *v1alpha1.ProtectionPlan, user string, s spec) *v1alpha1.ProtectionPlan {
	write(plan, user, s)
	approval.Sync(plan, approval.AskedFor(&s), now)
	return plan
}

// created returns a plan that ann has just written.
func created(s spec) *v1alpha1.ProtectionPlan { return edited(&v1alpha1.ProtectionPlan{}, "ann", s) }

// approved returns a plan that ann wrote and ben approved.
func approved(t *testing.T, s spec) *v1alpha1.ProtectionPlan {
	t.Helper()
	plan := created(s)
	require.NoError(t, approval.Approve(plan, by("ben"), true))
	return plan
}

// canceled returns an approved plan that ben then canceled.
func canceled(t *testing.T) *v1alpha1.ProtectionPlan {
	t.Helper()
	plan := approved(t, holiday())
	require.NoError(t, approval.Cancel(plan, withReason("ben")))
	return plan
}
