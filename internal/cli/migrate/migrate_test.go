package migrate

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestEveryCounterpartIsADenyRuleHere(t *testing.T) {
	for upstream, ours := range counterparts {
		assert.NoError(t, access.CheckRule(ours, ""), upstream)
	}
}

func TestRenamingKeepsWhatIsValidOrUnknownAndCanBeRepeated(t *testing.T) {
	role := &v1alpha1.AccessRole{Spec: v1alpha1.AccessRoleSpec{ScopesAndPermissions: []v1alpha1.ScopePermission{{Rules: []string{
		"users.attachroletouser.deny", "users.removerolefromuser.deny", "users.suspenduser.deny", "Users.CreateUser.deny", "users.fly.deny",
	}}}}}
	assert.Len(t, renameRules(role), 4)
	assert.Equal(t, []string{"users.attachuser.deny", "users.suspenduser.deny", "users.createuser.deny", "users.fly.deny"}, role.Spec.ScopesAndPermissions[0].Rules)
	assert.Equal(t, []Rename{{From: "users.fly.deny"}}, renameRules(role))
}

func TestEachPlanIsForecastOrStandsInTheWay(t *testing.T) {
	now := time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)
	opensIn := func(d time.Duration) func(*v1alpha1.ProtectionPlan) {
		return func(p *v1alpha1.ProtectionPlan) {
			p.Spec.TimeMode = v1alpha1.TimeModeTimeRange
			p.Spec.TimeRange = &v1alpha1.TimeRange{StartAt: now.Add(d).Format(time.RFC3339), EndAt: now.Add(d + time.Hour).Format(time.RFC3339)}
		}
	}
	for name, c := range map[string]struct {
		edit             func(*v1alpha1.ProtectionPlan)
		becomes          v1alpha1.PlanPhase
		remark, obstacle string
	}{
		"unapproved": {func(p *v1alpha1.ProtectionPlan) { p.Spec.ApprovalMode = v1alpha1.ApprovalModeRequired }, v1alpha1.PhasePendingApproval, "must approve", ""},
		"canceled":   {func(p *v1alpha1.ProtectionPlan) { p.Status.Phase = v1alpha1.PhaseCanceled }, v1alpha1.PhaseCanceled, "", ""},
		"failed":     {func(p *v1alpha1.ProtectionPlan) { p.Status.Phase = v1alpha1.PhaseFailed }, v1alpha1.PhaseActive, "starts to apply", ""},
		"past":       {opensIn(-2 * time.Hour), v1alpha1.PhaseTerminated, "", ""},
		"tomorrow":   {opensIn(24 * time.Hour), v1alpha1.PhaseScheduled, "before 2027-03-02T12:00:00Z", ""},
		"about to":   {opensIn(time.Minute), v1alpha1.PhaseScheduled, "", "Wait until the plan holiday is active"},
		"draft":      {func(p *v1alpha1.ProtectionPlan) { p.Status.Phase = v1alpha1.PhaseDraft }, v1alpha1.PhaseActive, "", "It is draft upstream"},
		"no tags":    {func(p *v1alpha1.ProtectionPlan) { p.Spec.Policies[0].TemplateID = v1alpha1.BlockImageTags }, "", "", "params.tags"},
		"unknown":    {func(p *v1alpha1.ProtectionPlan) { p.Spec.Policies[0].TemplateID = "block-fun" }, "", "", "block-fun"},
	} {
		t.Run(name, func(t *testing.T) {
			plan := v1alpha1.ProtectionPlan{Spec: v1alpha1.ProtectionPlanSpec{
				Scope: v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: []string{"shop"}}, Mode: v1alpha1.ModeEnforce,
				Policies: []v1alpha1.PlanPolicy{{TemplateID: v1alpha1.BlockCreate}}, TimeMode: v1alpha1.TimeModePermanent,
			}}
			plan.Name = "holiday"
			c.edit(&plan)
			m := &Migration{now: now, Changes: []Change{{What: "Stop upstream"}}}
			m.surveyPlans([]v1alpha1.ProtectionPlan{plan})
			if c.obstacle == "" {
				assert.Empty(t, m.Obstacles)
			} else {
				require.Len(t, m.Obstacles, 1)
				assert.Contains(t, m.Obstacles[0], c.obstacle)
			}
			if c.becomes != "" {
				assert.Equal(t, c.becomes, m.Plans[0].Becomes)
				assert.Contains(t, m.Plans[0].Remark, c.remark)
			}
		})
	}
}
