package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Exception is a temporary permission for one user or group to write despite one plan.
type Exception struct {
	// ID identifies the exception in its plan.
	ID string `json:"id"`
	// User is the Kubernetes user who may write. It is empty if the exception is for a group.
	// +optional
	User string `json:"user,omitempty"`
	// Group is the Kubernetes group whose members may write. It is empty if the exception is for a user.
	// +optional
	Group string `json:"group,omitempty"`
	// Reason is why the exception was granted.
	Reason string `json:"reason"`
	// GrantedBy is who granted the exception.
	GrantedBy string `json:"grantedBy"`
	// GrantedAt is when the exception was granted.
	GrantedAt metav1.Time `json:"grantedAt"`
	// ExpiresAt is when the exception expires.
	ExpiresAt metav1.Time `json:"expiresAt"`
	// RevokedBy is who ended the exception early, by revoking it or by canceling the plan.
	// +optional
	RevokedBy string `json:"revokedBy,omitempty"`
	// RevokeReason is why the exception was ended early.
	// +optional
	RevokeReason string `json:"revokeReason,omitempty"`
	// AppliedAt is when the controllers first confirmed that the plan does not block the user or group.
	// +optional
	AppliedAt *metav1.Time `json:"appliedAt,omitempty"`
	// EndedAt is when the controllers confirmed that the exception had stopped applying.
	// +optional
	EndedAt *metav1.Time `json:"endedAt,omitempty"`
}
