package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// PlanReport is the subresource protectionplans/report. It is the record of one window of a plan.
// By default that is the latest window that has opened, or the first window if none has.
// Request report/ID for another window. Every list is oldest first.
//
// +kubebuilder:object:root=true
type PlanReport struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Window is the window that this report covers.
	Window ReportWindow `json:"window"`
	// Windows lists every window that has a report, including those of earlier plans with the same name.
	// +optional
	// +listType=atomic
	Windows []ReportWindow `json:"windows,omitempty"`
	// GeneratedAt is when the report was read.
	// +optional
	GeneratedAt metav1.Time `json:"generatedAt,omitzero"`
	// CanceledBy is who ended the plan during the window. It is empty if the plan was reactivated afterwards.
	// +optional
	CanceledBy string `json:"canceledBy,omitempty"`
	// CanceledAt is when canceledBy ended the plan.
	// +optional
	CanceledAt *metav1.Time `json:"canceledAt,omitempty"`
	// Cancellations lists each time that someone ended the plan, even if it was reactivated afterwards.
	// +optional
	// +listType=atomic
	Cancellations []Cancellation `json:"cancellations,omitempty"`
	// DeletedAt is when the plan was deleted.
	// +optional
	DeletedAt *metav1.Time `json:"deletedAt,omitempty"`
	// DeletedBy is who deleted the plan. It is empty if that is not known.
	// +optional
	DeletedBy string `json:"deletedBy,omitempty"`
	// Unsigned is true if some of the report was stored without a signature, so that an edit of it would not show.
	// +optional
	Unsigned bool `json:"unsigned,omitempty"`
	// Specs lists the approved specs that applied during the window. It is empty for a plan that was never approved.
	// +optional
	// +listType=atomic
	Specs []SpecInForce `json:"specs,omitempty"`
	// SelectedNamespaces lists the namespaces that a namespaceSelector or an application led the plan to during the window.
	// +optional
	// +listType=atomic
	SelectedNamespaces []string `json:"selectedNamespaces,omitempty"`
	// Enforced lists the periods in which the freeze was confirmed to be in effect.
	// +optional
	// +listType=atomic
	Enforced []v1alpha1.Period `json:"enforced,omitempty"`
	// Gaps lists the periods of which the report may lack something.
	// +optional
	// +listType=atomic
	Gaps []Gap `json:"gaps,omitempty"`
	// Absences lists the periods in which the scope named namespaces or applications that did not exist.
	// +optional
	// +listType=atomic
	Absences []v1alpha1.Absence `json:"absences,omitempty"`
	// Tampering lists the edits and deletions of the plan's admission policies that the controllers repaired.
	// +optional
	// +listType=atomic
	Tampering []v1alpha1.Tampering `json:"tampering,omitempty"`
	// Exceptions lists the temporary permissions to write despite the plan.
	// +optional
	// +listType=atomic
	Exceptions []v1alpha1.Exception `json:"exceptions,omitempty"`
	// Violations lists the writes that the plan forbids.
	// +optional
	// +listType=atomic
	Violations []Attempt `json:"violations,omitempty"`
	// ControllerWrites counts the writes that passed because Kubernetes or an exempt operator made them, keyed by user.
	// +optional
	ControllerWrites map[string]int64 `json:"controllerWrites,omitempty"`
	// Changes lists what happened to the applications in scope.
	// +optional
	// +listType=atomic
	Changes []ReportedChange `json:"changes,omitempty"`
	// Rollbacks lists the rollbacks of those applications.
	// +optional
	// +listType=atomic
	Rollbacks []ReportedRollback `json:"rollbacks,omitempty"`
	// Dropped counts the rows that were dropped because the report was full, keyed by the name of their list.
	// +optional
	Dropped map[string]int64 `json:"dropped,omitempty"`
}

// ReportWindow is one of a plan's windows. A permanent plan's window starts with the plan, and has no end.
type ReportWindow struct {
	// ID identifies the window's report.
	ID string `json:"id"`
	// StartAt is when the window opens.
	StartAt metav1.Time `json:"startAt"`
	// EndAt is when the window closes. It is unset if the window has no end.
	// +optional
	EndAt *metav1.Time `json:"endAt,omitempty"`
}

// SpecInForce is an approved spec that applied during a window.
type SpecInForce struct {
	// Digest is a hash of the fields of the spec that an approval covers.
	Digest string `json:"digest"`
	// Spec is a copy of the approved spec.
	Spec v1alpha1.ProtectionPlanSpec `json:"spec"`
	// Authors lists who wrote the spec.
	// +optional
	// +listType=atomic
	Authors []string `json:"authors,omitempty"`
	// ApprovedBy is who approved the spec. It is empty if no approval was needed.
	// +optional
	ApprovedBy string `json:"approvedBy,omitempty"`
	// Imported is true if the approval was given in upstream Telark.
	// +optional
	Imported bool `json:"imported,omitempty"`
	// ApprovedAt is when the spec was approved.
	// +optional
	ApprovedAt *metav1.Time `json:"approvedAt,omitempty"`
	// Votes lists everyone who approved the spec, if that took a quorum.
	// +optional
	// +listType=atomic
	Votes []v1alpha1.Vote `json:"votes,omitempty"`
	// Comment is the comment that was given with the approval.
	// +optional
	Comment string `json:"comment,omitempty"`
}

// ReportedChange is an entry of an application's history.
type ReportedChange struct {
	// Application is the name of the application that changed.
	Application string `json:"application"`
	// Generation is the number of the entry in the application's history.
	Generation int64 `json:"generation"`
	// Part numbers the rows of one generation, from 0. It has a row for each user whose writes the plan forbids, and one for its author.
	// +optional
	Part int32 `json:"part,omitempty"`
	// Namespace is the namespace of the installation that changed, if the entry has one.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// At is when Telark detected the change.
	At metav1.Time `json:"at"`
	// NotBefore is set if the change was made during a gap. It is when the gap began.
	// The change may then have been made outside the window.
	// +optional
	NotBefore *metav1.Time `json:"notBefore,omitempty"`
	// ChangeClass is the main category of the change.
	ChangeClass v1alpha1.ChangeClass `json:"changeClass"`
	// Severity is how serious the change is.
	Severity v1alpha1.Severity `json:"severity"`
	// ChangedBy is who made the change.
	// +optional
	ChangedBy string `json:"changedBy,omitempty"`
	// Summary describes the change in one sentence.
	// +optional
	Summary string `json:"summary,omitempty"`
	// Contradicts is whether the plan forbids the change, and did not let it through on purpose.
	// +optional
	Contradicts bool `json:"contradicts,omitempty"`
	// Authority says why the plan let it through, if the plan forbids it. It has the form of a pass's authority.
	// +optional
	Authority string `json:"authority,omitempty"`
}

// ReportedRollback is a rollback of an application.
type ReportedRollback struct {
	// Application is the name of the application that was rolled back.
	Application string `json:"application"`
	// ID identifies the rollback.
	ID string `json:"id"`
	// Namespace is the namespace of the installation that was rolled back.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// At is when the rollback was requested.
	At metav1.Time `json:"at"`
	// By is who requested the rollback.
	// +optional
	By string `json:"by,omitempty"`
	// Reason is the reason that the requester gave.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Ticket names the change request or the incident in your own tracker.
	// +optional
	Ticket string `json:"ticket,omitempty"`
	// TargetGeneration is the generation to restore.
	TargetGeneration int64 `json:"targetGeneration"`
	// Status is the state of the rollback.
	Status v1alpha1.RollbackStatus `json:"status"`
	// Contradicts is whether the plan forbids the rollback's writes, and did not let them through on purpose.
	// +optional
	Contradicts bool `json:"contradicts,omitempty"`
	// Authority says why the plan let it through, if the plan forbids it. It has the form of a pass's authority.
	// +optional
	Authority string `json:"authority,omitempty"`
}

// Cancellation is an early end of a plan.
type Cancellation struct {
	// At is when the plan was ended.
	At metav1.Time `json:"at"`
	// Until is set if only the window was ended. It is when that would have closed.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
	// By is who ended the plan.
	By string `json:"by"`
	// Reason says whether the plan was canceled or rejected, and includes the comment that was given.
	// +optional
	Reason string `json:"reason,omitempty"`
}

// Gap is a period of which the evidence may lack something.
type Gap struct {
	// From is when the period began.
	From metav1.Time `json:"from"`
	// Until is when the period ended. It is unset while the period lasts.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
	// Cause says why.
	Cause GapCause `json:"cause"`
}

// GapCause is the reason for a gap.
//
// +enum
type GapCause string

// The values of GapCause.
const (
	// GapUnobserved means that the controllers had no leader, or that kube-apiserver could not reach the observer.
	GapUnobserved GapCause = "unobserved"
	// GapRestored means that the plan was lost, and then restored from a backup.
	GapRestored GapCause = "restored"
	// GapDamaged means that entries of the journal are missing, or were altered.
	GapDamaged GapCause = "damaged"
	// GapExpired means that the journal no longer keeps its entries from then.
	GapExpired GapCause = "expired"
)
