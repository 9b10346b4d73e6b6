package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// User is a person who can have Telark's access roles.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=tuser,categories=telark
// +kubebuilder:printcolumn:name=Username,type=string,JSONPath=`.spec.username`
// +kubebuilder:printcolumn:name=Email,type=string,JSONPath=`.spec.email`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.spec.status.phase`
// +kubebuilder:printcolumn:name=Roles,type=string,JSONPath=`.spec.roleRefs`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type User struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec holds the profile, the roles and the groups.
	// +required
	Spec UserSpec `json:"spec"`
}

// UserList is a list of User objects.
//
// +kubebuilder:object:root=true
type UserList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []User `json:"items"`
}

// UserSpec holds a user's profile, roles and groups.
type UserSpec struct {
	// Username may contain letters, digits, _ and -.
	// +required
	// +kubebuilder:validation:MaxLength=50
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_-]+$`
	Username string `json:"username,omitempty"`
	// Fullname is the name shown to people.
	// +optional
	Fullname string `json:"fullname,omitempty"`
	// Email is the user's email address.
	// +optional
	Email string `json:"email,omitempty"`
	// RoleRefs names the AccessRoles that the user holds directly.
	// +optional
	// +listType=atomic
	RoleRefs []string `json:"roleRefs,omitzero"`
	// GroupRefs names the user's Groups.
	// +optional
	// +listType=atomic
	GroupRefs []string `json:"groupRefs,omitzero"`
	// Bootstrap marks an admin who is named in the chart's values. It cannot be set through the API.
	// +optional
	Bootstrap *bool `json:"bootstrap,omitempty"`
	// Identities are the user's accounts with identity providers.
	// +optional
	// +listType=atomic
	Identities []Identity `json:"identities,omitzero"`
	// Status says whether the user is active. Roles grant nothing to a user who is not.
	// +optional
	// +kubebuilder:default={}
	Status *UserState `json:"status,omitempty"`
	// Avatar is free-form data that Telark stores for a dashboard.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Avatar *runtime.RawExtension `json:"avatar,omitempty"`
	// Settings is free-form data that Telark stores for a dashboard.
	// +optional
	// +kubebuilder:validation:Schemaless
	// +kubebuilder:pruning:PreserveUnknownFields
	Settings *runtime.RawExtension `json:"settings,omitempty"`

	// CreationDate is when the object was created. The server sets it.
	// +optional
	CreationDate string `json:"creationDate,omitempty"`
	// LastUpdateDate is when the spec last changed. The server sets it.
	// +optional
	LastUpdateDate string `json:"lastUpdateDate,omitempty"`
}

// Identity is an account with an identity provider.
type Identity struct {
	// Provider names the provider.
	// +required
	Provider string `json:"provider,omitempty"`
	// Issuer is the provider's issuer URL.
	// +optional
	Issuer string `json:"issuer,omitempty"`
	// Subject is the provider's name for the user.
	// +required
	Subject string `json:"subject,omitempty"`
}

// UserState says whether a user is active.
type UserState struct {
	// Phase defaults to active.
	// +optional
	// +kubebuilder:default=active
	Phase UserPhase `json:"phase,omitempty"`
	// LastLoginAt is when the user last signed in.
	// +optional
	LastLoginAt string `json:"lastLoginAt,omitempty"`
}

// UserPhase says whether a user is active. Roles grant nothing to a user who is not.
//
// +enum
// +kubebuilder:validation:Enum=active;inactive;suspended
type UserPhase string

// The values of UserPhase.
const (
	UserActive    UserPhase = "active"
	UserInactive  UserPhase = "inactive"
	UserSuspended UserPhase = "suspended"
)
