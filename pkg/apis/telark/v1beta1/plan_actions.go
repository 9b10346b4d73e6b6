package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// PlanApproval is the subresource protectionplans/approve. Reading it shows what waits for a
// decision; writing it decides, in the name of the caller.
//
// +kubebuilder:object:root=true
type PlanApproval struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the decision. It is empty when read.
	// +optional
	Spec PlanApprovalSpec `json:"spec"`
	// Status is how the request for approval stands.
	// +optional
	Status PlanApprovalStatus `json:"status,omitzero"`
}

// PlanApprovalSpec is a decision on a plan.
type PlanApprovalSpec struct {
	// Decision is approve or reject.
	// +optional
	Decision Decision `json:"decision,omitempty"`
	// Comment is kept with the decision. It has at most 500 characters.
	// +optional
	Comment string `json:"comment,omitempty"`
	// Digest is the status.digest that was reviewed. If the plan has changed since, nothing is decided.
	// +optional
	Digest string `json:"digest,omitempty"`
}

// Decision is an answer to a request for approval.
//
// +enum
type Decision string

// The values of Decision.
const (
	DecisionApprove Decision = "approve"
	DecisionReject  Decision = "reject"
)

// PlanApprovalStatus is how a request for approval stands.
type PlanApprovalStatus struct {
	// Required is whether the plan needs approval.
	Required bool `json:"required"`
	// State is empty where no approval is needed.
	// +optional
	State v1alpha1.ApprovalState `json:"state,omitempty"`
	// Digest identifies the material part of the plan's spec.
	Digest string `json:"digest"`
	// RequestedBy is whose write asked for approval.
	// +optional
	RequestedBy string `json:"requestedBy,omitempty"`
	// Editors lists who cannot decide, since the request is their own work.
	// +optional
	// +listType=atomic
	Editors []string `json:"editors,omitempty"`
	// PendingSpec is the spec that waits for a decision.
	// +optional
	PendingSpec *v1alpha1.ProtectionPlanSpec `json:"pendingSpec,omitempty"`
	// ApprovedSpec is the spec in force.
	// +optional
	ApprovedSpec *v1alpha1.ProtectionPlanSpec `json:"approvedSpec,omitempty"`
}

// PlanAction is the subresources protectionplans/cancel and protectionplans/reactivate.
// Writing it acts, in the name of the caller.
//
// +kubebuilder:object:root=true
type PlanAction struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the request. It is empty when read.
	// +optional
	Spec ActionSpec `json:"spec"`
	// Status is how the plan stands.
	// +optional
	Status PlanActionStatus `json:"status,omitzero"`
}

// ActionSpec is a request that needs no parameters.
type ActionSpec struct {
	// Reason is kept with the action. It has at most 500 characters.
	// +optional
	Reason string `json:"reason,omitempty"`
}

// PlanActionStatus is how a plan stands.
type PlanActionStatus struct {
	// Phase is the plan's phase.
	// +optional
	Phase v1alpha1.PlanPhase `json:"phase,omitempty"`
	// Reason explains the phase.
	// +optional
	Reason string `json:"reason,omitempty"`
}
