package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// PlanReport is the subresource protectionplans/report: the evidence of one of a plan's windows.
// It is of the latest window that has opened, or of the first if none has; report/ID is of another.
// Every list is oldest first.
//
// +kubebuilder:object:root=true
type PlanReport struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Window is the window that it covers.
	Window ReportWindow `json:"window"`
	// Windows lists all that have a report, also those of earlier plans of this name.
	// +optional
	// +listType=atomic
	Windows []ReportWindow `json:"windows,omitempty"`
	// GeneratedAt is when the report was read.
	// +optional
	GeneratedAt metav1.Time `json:"generatedAt,omitzero"`
	// CanceledBy is who ended the plan during the window, unless it was reactivated.
	// +optional
	CanceledBy string `json:"canceledBy,omitempty"`
	// CanceledAt is when they did.
	// +optional
	CanceledAt *metav1.Time `json:"canceledAt,omitempty"`
	// Cancellations lists each time that it was ended, also where it was reactivated.
	// +optional
	// +listType=atomic
	Cancellations []Cancellation `json:"cancellations,omitempty"`
	// DeletedAt is when the plan was found deleted. The report is kept for a while after that.
	// +optional
	DeletedAt *metav1.Time `json:"deletedAt,omitempty"`
	// Specs lists what was in force. It is empty for a plan that was never approved.
	// +optional
	// +listType=atomic
	Specs []SpecInForce `json:"specs,omitempty"`
	// Enforced lists when the cluster was seen to apply the policies.
	// +optional
	// +listType=atomic
	Enforced []v1alpha1.Period `json:"enforced,omitempty"`
	// Tampering lists the repairs of those policies.
	// +optional
	// +listType=atomic
	Tampering []v1alpha1.Tampering `json:"tampering,omitempty"`
	// Exceptions lists who was let through.
	// +optional
	// +listType=atomic
	Exceptions []v1alpha1.Exception `json:"exceptions,omitempty"`
	// Violations lists the writes that the plan forbids.
	// +optional
	// +listType=atomic
	Violations []Attempt `json:"violations,omitempty"`
	// Changes lists what happened to the applications in scope.
	// +optional
	// +listType=atomic
	Changes []ReportedChange `json:"changes,omitempty"`
	// Rollbacks lists the rollbacks of those applications.
	// +optional
	// +listType=atomic
	Rollbacks []ReportedRollback `json:"rollbacks,omitempty"`
	// Dropped counts the rows that there was no room for, by the name of their list.
	// +optional
	Dropped map[string]int64 `json:"dropped,omitempty"`
}

// ReportWindow is one of a plan's windows. That of a permanent plan starts with the plan, and has no end.
type ReportWindow struct {
	// ID identifies the window's report.
	ID string `json:"id"`
	// StartAt is when the window opens.
	StartAt metav1.Time `json:"startAt"`
	// EndAt is when it closes, if ever.
	// +optional
	EndAt *metav1.Time `json:"endAt,omitempty"`
}

// SpecInForce is a spec that held during a window.
type SpecInForce struct {
	// Digest identifies its material part.
	Digest string `json:"digest"`
	// Spec is the spec.
	Spec v1alpha1.ProtectionPlanSpec `json:"spec"`
	// ApprovedBy is who approved it. It is empty where nobody had to.
	// +optional
	ApprovedBy string `json:"approvedBy,omitempty"`
	// ApprovedAt is when they did.
	// +optional
	ApprovedAt *metav1.Time `json:"approvedAt,omitempty"`
	// Comment is what they said.
	// +optional
	Comment string `json:"comment,omitempty"`
}

// ReportedChange is an entry of an application's history.
type ReportedChange struct {
	// Application is what changed.
	Application string `json:"application"`
	// Generation is the entry's generation.
	Generation int64 `json:"generation"`
	// At is when the change was seen.
	At metav1.Time `json:"at"`
	// ChangeClass is its headline.
	ChangeClass v1alpha1.ChangeClass `json:"changeClass"`
	// Severity ranks it.
	Severity v1alpha1.Severity `json:"severity"`
	// ChangedBy is who made it.
	// +optional
	ChangedBy string `json:"changedBy,omitempty"`
	// Summary is one plain sentence.
	// +optional
	Summary string `json:"summary,omitempty"`
	// Contradicts is whether the plan forbids the change.
	// +optional
	Contradicts bool `json:"contradicts,omitempty"`
}

// ReportedRollback is a rollback of an application.
type ReportedRollback struct {
	// Application is what was rolled back.
	Application string `json:"application"`
	// ID identifies the rollback.
	ID string `json:"id"`
	// At is when it was asked for.
	At metav1.Time `json:"at"`
	// By is who asked.
	// +optional
	By string `json:"by,omitempty"`
	// Reason is why they asked.
	// +optional
	Reason string `json:"reason,omitempty"`
	// TargetGeneration is the generation to restore.
	TargetGeneration int64 `json:"targetGeneration"`
	// Status is how it stands.
	Status v1alpha1.RollbackStatus `json:"status"`
	// Contradicts is whether it went ahead though the plan forbids its writes.
	// +optional
	Contradicts bool `json:"contradicts,omitempty"`
}

// Cancellation is an early end of a plan.
type Cancellation struct {
	// At is when it was ended.
	At metav1.Time `json:"at"`
	// By is who ended it.
	By string `json:"by"`
	// Reason is what they did and said.
	// +optional
	Reason string `json:"reason,omitempty"`
}
