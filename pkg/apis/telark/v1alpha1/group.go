package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Group is a set of users and the roles that they inherit.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=tgroup,categories=telark
// +kubebuilder:printcolumn:name=Title,type=string,JSONPath=`.spec.name`
// +kubebuilder:printcolumn:name=Roles,type=string,JSONPath=`.spec.roleRefs`
// +kubebuilder:printcolumn:name=Members,type=string,JSONPath=`.spec.userRefs`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Group struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec holds the members and their roles.
	// +optional
	Spec GroupSpec `json:"spec"`
}

// GroupList is a list of Group objects.
//
// +kubebuilder:object:root=true
type GroupList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Group `json:"items"`
}

// GroupSpec holds the members of a group and their roles.
type GroupSpec struct {
	// Name is the name shown to people. It defaults to the object's name.
	// +optional
	Name string `json:"name,omitempty"`
	// Description says what the group is for.
	// +optional
	Description *string `json:"description,omitempty"`
	// UserRefs names the Users who are members.
	// +optional
	// +listType=atomic
	UserRefs []string `json:"userRefs,omitzero"`
	// RoleRefs names the AccessRoles that the members inherit.
	// +optional
	// +listType=atomic
	RoleRefs []string `json:"roleRefs,omitzero"`
	// CategoryRef names a category whose scope is "groups".
	// +optional
	CategoryRef string `json:"categoryRef,omitempty"`

	Audit `json:",inline"`
}
