package approval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// foreign returns a plan as another implementation stored it.
func foreign(state v1alpha1.ApprovalState) *v1alpha1.ProtectionPlan {
	plan := &v1alpha1.ProtectionPlan{Spec: holiday()}
	plan.UID, plan.Status.Approval = "uid", v1alpha1.PlanApprovalStatus{State: state, DecidedBy: "ben"}
	return plan
}

func TestAnApprovalStoredByAnotherImplementationStands(t *testing.T) {
	plan := foreign(v1alpha1.ApprovalApproved)
	require.True(t, approval.NeverSynced(plan))
	approval.Adopt(plan)
	approval.Sync(plan, true, now)

	assert.False(t, approval.NeverSynced(plan))
	assert.True(t, approval.SpecIsEffective(plan))
	assert.ErrorContains(t, approval.CheckDelete(plan, now), "cannot be deleted")
	assert.NoError(t, approval.CheckDelete(plan, afterHoliday))
}

func TestOnlyAnApprovalOfTheUneditedSpecIsAdopted(t *testing.T) {
	editedSince := foreign(v1alpha1.ApprovalApproved)
	write(editedSince, "ann", holiday(auditing))
	for name, plan := range map[string]*v1alpha1.ProtectionPlan{"edited since": editedSince, "rejected": foreign(v1alpha1.ApprovalRejected)} {
		approval.Adopt(plan)
		approval.Sync(plan, true, now)
		assert.Nil(t, plan.Status.Approval.ApprovedSpec, name)
	}
}

func TestAnImportedApprovalIsMarkedUntilSomeoneApprovesHere(t *testing.T) {
	plan := foreign(v1alpha1.ApprovalApproved)
	approval.Adopt(plan)
	approval.Sync(plan, true, now)
	assert.True(t, plan.Status.Approval.Imported)

	write(plan, "ann", holiday(auditing))
	approval.Sync(plan, true, now)
	assert.True(t, plan.Status.Approval.Imported, "the imported spec is still in force")
	require.NoError(t, approval.Approve(plan, approval.Act{User: "cy", Time: now}, true))
	assert.False(t, plan.Status.Approval.Imported)
}

func TestUpstreamsAuthorCannotApproveUnderAnotherNameOfTheirUser(t *testing.T) {
	plan := foreign(v1alpha1.ApprovalPending)
	plan.Generation, plan.Spec.CreatedBy = 1, "u-00001"
	approval.Sync(plan, true, now)
	assert.ErrorContains(t, approval.Approve(plan, approval.Act{User: "ann@example.com", Aliases: []string{"telark:u-00001"}, Time: now}, true), "own change")
}
