package approval_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAnApprovalRecordsWhoDecidedAndWhy(t *testing.T) {
	plan, later := created(holiday()), now.Add(time.Hour)
	require.NoError(t, approval.Approve(plan, approval.Act{User: "ben", Time: later, Comment: "agreed"}, true))

	status := plan.Status.Approval
	assert.Equal(t, v1alpha1.ApprovalApproved, status.State)
	assert.Equal(t, "ben", status.ApprovedBy)
	require.Len(t, status.History, 2)
	assert.Equal(t, v1alpha1.ApprovalEvent{Event: v1alpha1.EventApproved, By: "ben", At: metav1.NewTime(later), Comment: "agreed"}, status.History[1])
}

func TestRejectingAnEditKeepsTheApprovedSpec(t *testing.T) {
	plan := edited(approved(t, holiday()), "ann", holiday(auditing))
	require.NoError(t, approval.Reject(plan, by("ben")))
	approval.Sync(plan, true, now)

	assert.Equal(t, v1alpha1.ApprovalRejected, plan.Status.Approval.State)
	assert.True(t, approval.HasUnexpiredEffectiveSpec(plan, now))
	assert.Equal(t, new(holiday()), plan.Status.Approval.ApprovedSpec)
}

func TestRejectingAFirstRequestCancelsThePlan(t *testing.T) {
	labelled := created(holiday(staging))
	approval.Sync(labelled, true, now)
	for name, plan := range map[string]*v1alpha1.ProtectionPlan{"a new plan": created(holiday()), "a namespace that was labelled": labelled} {
		require.NoError(t, approval.Reject(plan, approval.Act{User: "ben", Time: now, Comment: "too long"}), name)
		assert.Equal(t, v1alpha1.PhaseCanceled, plan.Status.Phase, name)
		assert.Equal(t, "Rejected by ben: too long", plan.Status.Reason, name)
	}
}

func TestADecisionThatCannotBeMadeIsAConflictThatSaysWhy(t *testing.T) {
	rejected := edited(approved(t, holiday()), "ann", holiday(auditing))
	require.NoError(t, approval.Reject(rejected, by("ben")))
	deleting := func(plan *v1alpha1.ProtectionPlan) *v1alpha1.ProtectionPlan {
		plan.DeletionTimestamp = &metav1.Time{}
		return plan
	}
	approve := func(p *v1alpha1.ProtectionPlan, a approval.Act) error { return approval.Approve(p, a, true) }
	reactivate := func(p *v1alpha1.ProtectionPlan, a approval.Act) error { return approval.Reactivate(p, a, true) }

	for name, c := range map[string]struct {
		decide func(*v1alpha1.ProtectionPlan, approval.Act) error
		plan   *v1alpha1.ProtectionPlan
		at     time.Time
		cause  string
	}{
		"approve twice":              {approve, approved(t, holiday()), now, `"ben" has approved it`},
		"approve a rejected edit":    {approve, rejected, now, `"ben" rejected this edit`},
		"approve when canceled":      {approve, canceled(t), now, "reactivate it"},
		"approve without need":       {approve, created(holiday(staging)), now, "needs no approval"},
		"approve too late":           {approve, created(holiday()), afterHoliday, "window has passed"},
		"approve during deletion":    {approve, deleting(created(holiday())), now, "being deleted"},
		"reject what is approved":    {approval.Reject, approved(t, holiday()), now, `"ben" has approved it`},
		"cancel twice":               {approval.Cancel, canceled(t), now, "has ended"},
		"cancel too late":            {approval.Cancel, approved(t, holiday()), afterHoliday, "has ended"},
		"reactivate when approved":   {reactivate, approved(t, holiday()), now, "has not ended"},
		"reactivate when pending":    {reactivate, created(holiday()), now, "has not ended"},
		"reactivate too late":        {reactivate, canceled(t), afterHoliday, "move spec.timeRange"},
		"reactivate during deletion": {reactivate, deleting(canceled(t)), now, "being deleted"},
	} {
		before := c.plan.DeepCopy()
		err := c.decide(c.plan, approval.Act{User: "cem", Time: c.at})
		assert.ErrorContains(t, err, c.cause, name)
		assert.True(t, apierrors.IsConflict(err), name)
		assert.Equal(t, before, c.plan, name)
	}
}

func TestCancelingEndsThePlanAndRevokesItsExceptions(t *testing.T) {
	plan := approved(t, holiday())
	plan.Status.Exceptions = []v1alpha1.Exception{{User: "dave", ExpiresAt: metav1.NewTime(now.Add(time.Hour))}}
	require.NoError(t, approval.Cancel(plan, withReason("cem")))

	assert.Equal(t, v1alpha1.PhaseCanceled, plan.Status.Phase)
	assert.Equal(t, "cem", plan.Status.TerminatedBy)
	assert.False(t, approval.HasUnexpiredEffectiveSpec(plan, now))
	assert.False(t, exception.Live(plan.Status.Exceptions[0], now))
}

func TestAReactivatedPlanNeedsANewApprovalBySomeoneElse(t *testing.T) {
	plan := canceled(t)
	require.NoError(t, approval.Reactivate(plan, approval.Act{User: "cem", Aliases: []string{"cem@example.com"}, Time: now}, true))

	assert.Equal(t, v1alpha1.PhasePendingApproval, plan.Status.Phase)
	assert.Empty(t, plan.Status.TerminatedBy)
	assert.False(t, approval.HasUnexpiredEffectiveSpec(plan, now))
	assert.ErrorContains(t, approval.Approve(plan, by("cem@example.com"), true), ownChange)
	assert.NoError(t, approval.Approve(plan, by("ben"), true))
}

func TestAReactivatedPlanThatNeedsNoApprovalStartsAtOnce(t *testing.T) {
	plan := created(holiday(staging))
	require.NoError(t, approval.Cancel(plan, by("ann")))
	require.NoError(t, approval.Reactivate(plan, by("ann"), false))

	assert.Equal(t, v1alpha1.PhaseScheduled, plan.Status.Phase)
	assert.True(t, approval.HasUnexpiredEffectiveSpec(plan, now))
}

func TestOnlyAnApprovedPlanThatHasNotEndedCannotBeDeleted(t *testing.T) {
	err := approval.CheckDelete(approved(t, holiday()), afterHoliday.Add(-time.Second))
	assert.True(t, apierrors.IsForbidden(err))
	assert.ErrorContains(t, err, "kubectl patch tplan holiday -n telark --subresource=cancel")

	assert.NoError(t, approval.CheckDelete(approved(t, holiday()), afterHoliday))
	assert.NoError(t, approval.CheckDelete(canceled(t), now))
	assert.NoError(t, approval.CheckDelete(created(holiday()), now))
	assert.NoError(t, approval.CheckDelete(created(holiday(staging)), now))
}
