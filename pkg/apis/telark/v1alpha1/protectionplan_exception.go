package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Exception lets a user or a group through one plan for a while.
type Exception struct {
	// ID identifies the exception in its plan.
	ID string `json:"id"`
	// User is the Kubernetes user who passes, unless a group does.
	// +optional
	User string `json:"user,omitempty"`
	// Group is the Kubernetes group whose members pass.
	// +optional
	Group string `json:"group,omitempty"`
	// Reason is why it was granted.
	Reason string `json:"reason"`
	// GrantedBy is who granted it.
	GrantedBy string `json:"grantedBy"`
	// GrantedAt is when they did.
	GrantedAt metav1.Time `json:"grantedAt"`
	// ExpiresAt is when it ends by itself.
	ExpiresAt metav1.Time `json:"expiresAt"`
	// RevokedBy is who ended it early, also by canceling the plan.
	// +optional
	RevokedBy string `json:"revokedBy,omitempty"`
	// RevokeReason is why they did.
	// +optional
	RevokeReason string `json:"revokeReason,omitempty"`
	// AppliedAt is when the cluster was first seen not to hold the plan against its holder.
	// +optional
	AppliedAt *metav1.Time `json:"appliedAt,omitempty"`
	// EndedAt is when the cluster was seen to do so no longer.
	// +optional
	EndedAt *metav1.Time `json:"endedAt,omitempty"`
}
