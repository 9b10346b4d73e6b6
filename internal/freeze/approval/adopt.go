package approval

import (
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// NeverSynced reports whether Sync has yet to run on the plan for the first time.
func NeverSynced(plan *v1alpha1.ProtectionPlan) bool { return plan.Status.Approval.Digest == "" }

// Adopt accepts an approval that another implementation of this resource model stored. Call it once
// for a plan, before its first Sync. An edit through the API server voids such an approval.
func Adopt(plan *v1alpha1.ProtectionPlan) {
	status := &plan.Status.Approval
	if _, edited := plan.Annotations[editsAnnotation]; edited || status.State != v1alpha1.ApprovalApproved {
		return
	}
	status.ApprovedSpec, status.ApprovedGeneration = plan.Spec.DeepCopy(), plan.Generation
	status.ApprovedBy, status.ApprovedAt = status.DecidedBy, status.DecidedAt
}
