package approval_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestProductionOrTheApprovalModeAsksForApproval(t *testing.T) {
	for _, c := range []struct {
		environment string
		mode        v1alpha1.ApprovalMode
		asks        bool
	}{
		{"Production", "", true},
		{"pRODUCTION", "", true},
		{"cat-00002-0001-0001", "", true},
		{"Production", v1alpha1.ApprovalModeAutomatic, true},
		{"Staging", v1alpha1.ApprovalModeRequired, true},
		{"Staging", v1alpha1.ApprovalModeAutomatic, false},
		{"", "", false},
	} {
		assert.Equal(t, c.asks, approval.AskedFor(&spec{EnvironmentRef: c.environment, ApprovalMode: c.mode}), "%+v", c)
	}
}

func TestAPlanThatWaitsForApprovalEnforcesNothing(t *testing.T) {
	plan := created(holiday())
	approval.Sync(plan, true, now.Add(time.Hour))

	assert.True(t, approval.Waiting(plan, now))
	assert.False(t, approval.HasUnexpiredEffectiveSpec(plan, now))
	assert.Equal(t, "ann", plan.Status.Approval.RequestedBy)
	assert.Len(t, plan.Status.Approval.History, 1, "a second sync must not ask again")
}

func TestAPlanThatNeedsNoApprovalEnforcesItsLatestSpec(t *testing.T) {
	plan := edited(created(holiday(staging)), "ann", holiday(staging, auditing))

	assert.False(t, approval.Waiting(plan, now))
	assert.Equal(t, new(holiday(staging, auditing)), plan.Status.Approval.ApprovedSpec)
}

func TestLeavingProductionNeedsApproval(t *testing.T) {
	plan := edited(approved(t, holiday()), "ann", holiday(staging))
	assert.True(t, approval.Waiting(plan, now))
	assert.Equal(t, new(holiday()), plan.Status.Approval.ApprovedSpec)

	require.NoError(t, approval.Approve(plan, by("ben"), false))
	edited(plan, "ann", holiday(staging, auditing))
	assert.True(t, approval.SpecIsEffective(plan), "once it has left, edits need no approval")
}

func TestAnEditThatIsNotMaterialKeepsTheApproval(t *testing.T) {
	described := holiday(func(s *spec) { s.Description = new("the rush") })
	plan := edited(approved(t, holiday()), "cem", described)

	assert.Equal(t, v1alpha1.ApprovalApproved, plan.Status.Approval.State)
	assert.Equal(t, &described, plan.Status.Approval.ApprovedSpec)
	assert.Empty(t, approval.Editors(plan))
}

func TestTakingAnEditBackRestoresTheApproval(t *testing.T) {
	plan := edited(approved(t, holiday()), "ann", holiday(auditing))
	require.NoError(t, approval.Reject(plan, approval.Act{User: "cem", Time: now, Comment: "no"}))
	status := edited(plan, "ann", holiday()).Status.Approval

	assert.Equal(t, v1alpha1.ApprovalApproved, status.State)
	assert.Equal(t, "ben", status.DecidedBy)
	assert.Empty(t, status.Comment)
}

func TestLabellingANamespaceKeepsTheFreezeAndAsksForApproval(t *testing.T) {
	plan, labelledAt := created(holiday(staging)), now.Add(time.Hour)
	approval.Sync(plan, true, labelledAt)

	assert.True(t, approval.HasUnexpiredEffectiveSpec(plan, labelledAt))
	require.True(t, approval.Waiting(plan, labelledAt))
	assert.Equal(t, labelledAt, plan.Status.Approval.RequestedAt.Time)
}

func TestASyncFromGitDoesNotRestartACanceledPlan(t *testing.T) {
	for _, s := range []spec{holiday(), holiday(auditing), holiday(staging)} {
		plan := edited(canceled(t), "flux", s)
		assert.False(t, approval.HasUnexpiredEffectiveSpec(plan, now))
		assert.False(t, approval.Waiting(plan, now))
		assert.Len(t, plan.Status.Approval.History, 2, "the request and the approval")
	}
}

func TestMovingAWindowThatHasPassedNeedsApproval(t *testing.T) {
	plan := edited(approved(t, holiday()), "ann", holiday(func(s *spec) { s.TimeRange.EndAt = "2027-02-01T00:00Z" }))
	assert.False(t, approval.HasUnexpiredEffectiveSpec(plan, afterHoliday))

	require.NoError(t, approval.Approve(plan, approval.Act{User: "ben", Time: afterHoliday}, true))
	assert.True(t, approval.HasUnexpiredEffectiveSpec(plan, afterHoliday))
}

func TestAPlanHasNotEndedWhileOneOfItsSpecsMayBeEnforced(t *testing.T) {
	longer := holiday(func(s *spec) { s.TimeRange.EndAt = "2027-02-01T00:00Z" })
	past := holiday(func(s *spec) {
		s.TimeRange = &v1alpha1.TimeRange{StartAt: "2020-01-01T00:00Z", EndAt: "2020-01-02T00:00Z"}
	})
	unreadable := holiday(func(s *spec) { s.TimeRange.EndAt = "soon" })
	for name, c := range map[string]struct {
		plan *v1alpha1.ProtectionPlan
		at   time.Time
		want []*spec
	}{
		"pending":                  {created(holiday()), now, []*spec{new(holiday())}},
		"with a pending edit":      {edited(approved(t, holiday()), "ann", longer), now, []*spec{new(holiday()), &longer}},
		"only the edit lasts":      {edited(approved(t, holiday()), "ann", longer), afterHoliday, []*spec{&longer}},
		"edited into the past":     {edited(approved(t, holiday()), "ann", past), now, []*spec{new(holiday())}},
		"an end that is not known": {created(unreadable), afterHoliday, []*spec{&unreadable}},
		"passed":                   {approved(t, holiday()), afterHoliday, nil},
		"canceled":                 {canceled(t), now, nil},
	} {
		assert.Equal(t, c.want, approval.Unfinished(c.plan, c.at), name)
	}
}

func TestTheHistoryKeepsTheLastTwentyEvents(t *testing.T) {
	plan := created(holiday())
	for i := range int32(25) {
		edited(plan, fmt.Sprint("editor-", i), holiday(func(s *spec) { s.Priority = new(i + 1) }))
	}
	history := plan.Status.Approval.History
	require.Len(t, history, 20)
	assert.Equal(t, "editor-5", history[0].By)
	assert.Equal(t, "editor-24", history[19].By)
}
