package approval

import (
	"cmp"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// NeverSynced reports whether Sync has never run on the plan.
func NeverSynced(plan *v1alpha1.ProtectionPlan) bool { return plan.Status.Approval.Digest == "" }

// Adopt accepts an approval that another implementation of these CRDs stored in the status. Call it once for a plan,
// before its first Sync. It ignores the approval if the plan has been edited through Telark's API server.
func Adopt(plan *v1alpha1.ProtectionPlan) {
	status := &plan.Status.Approval
	if _, edited := plan.Annotations[editsAnnotation]; edited || status.State != v1alpha1.ApprovalApproved {
		return
	}
	status.ApprovedSpec, status.ApprovedGeneration = plan.Spec.DeepCopy(), plan.Generation
	status.ApprovedBy, status.ApprovedAt, status.Imported = status.DecidedBy, status.DecidedAt, status.DecidedBy != ""
}

// Approvers names everyone who gave an approval, and says if that was in upstream Telark.
func Approvers(last string, votes []v1alpha1.Vote, imported bool) string {
	if imported {
		return last + " (imported)"
	}
	return cmp.Or(Voters(votes), last)
}
