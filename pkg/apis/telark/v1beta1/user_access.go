package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Self is the name under which a caller asks for their own UserAccess.
const Self = "~"

// UserAccess is the subresource users/access: what a User's roles allow. Under the name ~ it is the
// caller's own, which anyone may read.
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
	// Caller is the caller's Kubernetes user name, under the name ~.
	// +optional
	Caller string `json:"caller,omitempty"`
	// Exemption says why roles decide nothing for the caller, if they do not.
	// +optional
	Exemption string `json:"exemption,omitempty"`
	// Problem says why the caller maps to no User, if they do not.
	// +optional
	Problem string `json:"problem,omitempty"`
	// User names the User.
	// +optional
	User string `json:"user,omitempty"`
	// Phase is the User's phase. Only an active one is granted anything.
	// +optional
	Phase v1alpha1.UserPhase `json:"phase,omitempty"`
	// Bootstrap is whether the chart makes the User an admin, whatever their roles.
	// +optional
	Bootstrap bool `json:"bootstrap,omitempty"`
	// Groups names the User's Groups, on whichever side that is written.
	// +optional
	// +listType=atomic
	Groups []string `json:"groups,omitempty"`
	// Roles lists the User's own roles, and then those of their groups.
	// +optional
	// +listType=atomic
	Roles []HeldRole `json:"roles,omitempty"`
	// Levels holds the level of each scope that has one.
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
	// Title is its spec.name.
	// +optional
	Title string `json:"title,omitempty"`
	// Group is the Group that it is inherited from, if any.
	// +optional
	Group string `json:"group,omitempty"`
	// Idle says why it counts for nothing, if it does not count.
	// +optional
	Idle string `json:"idle,omitempty"`
}
