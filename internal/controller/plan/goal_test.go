package plan

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestPoliciesAreArmedEarlyAndNeverLiftedEarly(t *testing.T) {
	start := time.Date(2026, 12, 24, 18, 0, 0, 0, time.UTC)
	end := start.Add(time.Hour)
	for name, c := range map[string]struct {
		needsApproval bool
		now           time.Time
		phase         v1alpha1.PlanPhase
		armed         bool
		next          time.Time
	}{
		"long before":             {false, start.Add(-time.Hour), v1alpha1.PhaseScheduled, false, start.Add(-mostLead)},
		"while the lead may grow": {false, start.Add(-mostLead), v1alpha1.PhaseScheduled, false, start.Add(time.Second - mostLead)},
		"just before":             {false, start.Add(-leastLead), v1alpha1.PhaseScheduled, true, start},
		"at the start":            {false, start, v1alpha1.PhaseActive, true, end},
		"just before end":         {false, end.Add(-1), v1alpha1.PhaseActive, true, end},
		"at the end":              {false, end, v1alpha1.PhaseTerminated, false, time.Time{}},
		"unapproved":              {true, start, v1alpha1.PhasePendingApproval, false, end},
		"unapproved, lapsed":      {true, end, v1alpha1.PhaseTerminated, false, time.Time{}},
	} {
		plan := &v1alpha1.ProtectionPlan{Spec: v1alpha1.ProtectionPlanSpec{
			TimeMode:  v1alpha1.TimeModeTimeRange,
			TimeRange: &v1alpha1.TimeRange{StartAt: start.Format(time.RFC3339), EndAt: end.Format(time.RFC3339)},
		}}
		approval.Sync(plan, c.needsApproval, c.now)
		got := decide(plan, c.now, func() time.Duration { return leastLead })
		assert.Equal(t, c.phase, got.phase, name)
		assert.Equal(t, c.armed, got.armed, name)
		assert.True(t, c.next.Equal(got.next), "%s: %s", name, got.next)
	}
}
