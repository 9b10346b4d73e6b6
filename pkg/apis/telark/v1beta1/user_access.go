package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Self is the name under which a caller asks for their own UserAccess.
const Self = "~"

// UserAccess is the subresource users/access. It shows what a User's roles allow.
// Use the name ~ to read your own, which needs no Telark role.
//
// +kubebuilder:object:root=true
type UserAccess struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Status is what the roles allow.
	// +optional
	Status UserAccessStatus `json:"status,omitzero"`
}

// UserAccessStatus is what a User's roles allow.
type UserAccessStatus struct {
	// Caller is the caller's Kubernetes user name. It is set only for the name ~.
	// +optional
	Caller string `json:"caller,omitempty"`
	// Exemption says why Telark's roles do not apply to the caller. It is empty if they apply.
	// +optional
	Exemption string `json:"exemption,omitempty"`
	// Problem says why the caller does not map to exactly one User. It is empty if they do.
	// +optional
	Problem string `json:"problem,omitempty"`
	// User names the User.
	// +optional
	User string `json:"user,omitempty"`
	// Phase is the User's phase. Roles grant nothing to a User who is not active.
	// +optional
	Phase v1alpha1.UserPhase `json:"phase,omitempty"`
	// Bootstrap is whether the chart makes the User an admin, whatever their roles.
	// +optional
	Bootstrap bool `json:"bootstrap,omitempty"`
	// Groups names the User's Groups, whether the User lists the Group or the Group lists the User.
	// +optional
	// +listType=atomic
	Groups []string `json:"groups,omitempty"`
	// Roles lists the User's own roles, and then those of their groups.
	// +optional
	// +listType=atomic
	Roles []HeldRole `json:"roles,omitempty"`
	// Levels has the User's level in each scope where they have one.
	// +optional
	Levels map[string]v1alpha1.AccessLevel `json:"levels,omitempty"`
	// Denies has a rule for each action that is denied.
	// +optional
	// +listType=atomic
	Denies []string `json:"denies,omitempty"`
}

// HeldRole is a reference to an AccessRole.
type HeldRole struct {
	// Name is the role's object name.
	Name string `json:"name"`
	// Title is the role's spec.name.
	// +optional
	Title string `json:"title,omitempty"`
	// Group is the Group that the role is inherited from, if any.
	// +optional
	Group string `json:"group,omitempty"`
	// Idle says why the role has no effect, for example because it has expired. It is empty if the role applies.
	// +optional
	Idle string `json:"idle,omitempty"`
}
