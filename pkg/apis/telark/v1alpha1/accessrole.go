package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// AccessRole grants a level of access to groups of Telark's kinds, called scopes. It can also deny single actions.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=trole,categories=telark
// +kubebuilder:printcolumn:name=Title,type=string,JSONPath=`.spec.name`
// +kubebuilder:printcolumn:name=Type,type=string,JSONPath=`.spec.type`
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=`.spec.status`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type AccessRole struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec says what the role grants.
	// +required
	Spec AccessRoleSpec `json:"spec"`
}

// AccessRoleList is a list of AccessRole objects.
//
// +kubebuilder:object:root=true
type AccessRoleList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []AccessRole `json:"items"`
}

// AccessRoleSpec says what a role grants.
type AccessRoleSpec struct {
	// Name is the name shown to people. It defaults to the object's name.
	// +optional
	Name string `json:"name,omitempty"`
	// Description says what the role is for.
	// +optional
	Description *string `json:"description,omitempty"`
	// Version is the author's own version of the role.
	// +optional
	Version string `json:"version,omitempty"`
	// CategoryRef names a category whose scope is "roles".
	// +optional
	CategoryRef string `json:"categoryRef,omitempty"`
	// Type defaults to custom. Built-in roles cannot be created or changed.
	// +optional
	// +kubebuilder:default=custom
	Type Origin `json:"type,omitempty"`
	// Priority is for people to sort roles by. It does not affect access.
	// +optional
	Priority *int32 `json:"priority,omitempty"`
	// ScopesAndPermissions lists what the role grants and denies.
	// +optional
	// +listType=atomic
	ScopesAndPermissions []ScopePermission `json:"scopesAndPermissions,omitzero"`
	// Protection limits what may be done to the role itself.
	// +optional
	Protection *RoleProtection `json:"protection,omitempty"`
	// Status defaults to Active.
	// +optional
	// +kubebuilder:default=Active
	Status RoleStatus `json:"status,omitempty"`
	// Validity says how long the role is valid. Without it the role is permanent.
	// +optional
	Validity *RoleValidity `json:"validity,omitempty"`

	Audit `json:",inline"`
	// DeprecatedAt is when the status became Deprecated. The server sets it.
	// +optional
	DeprecatedAt string `json:"deprecatedAt,omitempty"`
	// DeletedAt is when the status became Deleted. The server sets it.
	// +optional
	DeletedAt string `json:"deletedAt,omitempty"`
}

// ScopePermission grants a level of access to one scope.
type ScopePermission struct {
	// Scope is a group of Telark's kinds, such as protection-plans. ALL means every scope.
	// +required
	// +kubebuilder:validation:Enum=applications;protection-plans;users;groups;roles;settings;insights;ALL
	Scope string `json:"scope,omitempty"`
	// Level is the level of access that the role grants in the scope.
	// +required
	Level AccessLevel `json:"level,omitempty"`
	// Rules deny single actions, each written as scope.action.deny.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:items:Pattern=`^[A-Za-z-]+\.[A-Za-z]+\.deny$`
	Rules []string `json:"rules,omitzero"`
}

// RoleProtection limits what may be done to a role.
type RoleProtection struct {
	// PreventDeletion keeps the role from being deleted.
	// +optional
	PreventDeletion *bool `json:"preventDeletion,omitempty"`
	// PreventModification keeps the role from being changed.
	// +optional
	PreventModification *bool `json:"preventModification,omitempty"`
	// PreventScopeChanges keeps scopesAndPermissions from being changed.
	// +optional
	PreventScopeChanges *bool `json:"preventScopeChanges,omitempty"`
	// LockName keeps the name from being changed.
	// +optional
	LockName *bool `json:"lockName,omitempty"`
	// LockCategory keeps categoryRef from being changed.
	// +optional
	LockCategory *bool `json:"lockCategory,omitempty"`
	// SoftDelete makes the first delete request only set the status to Deleted. A second one removes the role.
	// +optional
	SoftDelete *bool `json:"softDelete,omitempty"`
}

// RoleValidity says how long a role is valid.
type RoleValidity struct {
	// Type is permanent if left out.
	// +optional
	Type ValidityType `json:"type,omitempty"`
	// ExpiresAt is when a temporary role ends.
	// +optional
	ExpiresAt string `json:"expiresAt,omitempty"`
	// DurationHours is how long a temporary role lasts from its creation.
	// If expiresAt is also set, the role ends at the earlier time.
	// +optional
	// +kubebuilder:validation:Minimum=0
	DurationHours *int32 `json:"durationHours,omitempty"`
	// AutoRevoke makes the controllers remove the role from Users and Groups when it expires.
	// +optional
	AutoRevoke *bool `json:"autoRevoke,omitempty"`
}

// AccessLevel is how much a role grants. Each level includes the lower ones.
//
// +enum
// +kubebuilder:validation:Enum=ReadOnly;Contributor;Owner;Admin
type AccessLevel string

// The values of AccessLevel.
const (
	LevelReadOnly    AccessLevel = "ReadOnly"
	LevelContributor AccessLevel = "Contributor"
	LevelOwner       AccessLevel = "Owner"
	LevelAdmin       AccessLevel = "Admin"
)

// RoleStatus is whether a role is in use.
//
// +enum
// +kubebuilder:validation:Enum=Active;Inactive;Deprecated;Deleted
type RoleStatus string

// The values of RoleStatus.
const (
	RoleActive     RoleStatus = "Active"
	RoleInactive   RoleStatus = "Inactive"
	RoleDeprecated RoleStatus = "Deprecated"
	RoleDeleted    RoleStatus = "Deleted"
)

// ValidityType says how long a role is valid.
//
// +enum
// +kubebuilder:validation:Enum=permanent;temporary;sessionBased
type ValidityType string

// The values of ValidityType.
const (
	ValidityPermanent    ValidityType = "permanent"
	ValidityTemporary    ValidityType = "temporary"
	ValiditySessionBased ValidityType = "sessionBased"
)
