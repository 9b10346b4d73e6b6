package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// CategoryName is the name of the one Category object.
const CategoryName = "categories"

// Category lists the environments, tags and other categories. There is one, named categories.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:path=categories,shortName=tcat,categories=telark
// +kubebuilder:validation:XValidation:rule="self.metadata.name == 'categories'",message="metadata.name must be categories: one object lists them all"
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Category struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec lists the categories.
	// +optional
	Spec CategorySpec `json:"spec"`
}

// CategoryList is a list of Category objects.
//
// +kubebuilder:object:root=true
type CategoryList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Category `json:"items"`
}

// CategorySpec lists the categories.
type CategorySpec struct {
	// Categories lists the categories. The built-in ones exist even if the list leaves them out.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Categories []CategoryItem `json:"categories,omitzero"`
}

// CategoryItem is one category.
type CategoryItem struct {
	// ID starts with cat-. It defaults to cat-SCOPE-NAME, in lower case and with - between words.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^cat-.+$`
	ID string `json:"id,omitempty"`
	// Name must be unique in its scope, ignoring letter case.
	// +required
	// +kubebuilder:validation:MaxLength=253
	Name string `json:"name,omitempty"`
	// Scope is what the category classifies.
	// +required
	Scope CategoryScope `json:"scope,omitempty"`
	// Type is custom if left out.
	// +optional
	Type Origin `json:"type,omitempty"`
	// CreationDate is when the category was added.
	// +optional
	CreationDate string `json:"creationDate,omitempty"`
}

// CategoryScope is what a category classifies.
//
// +enum
// +kubebuilder:validation:Enum=groups;roles;plan-environments;plan-tags
type CategoryScope string

// The values of CategoryScope.
const (
	CategoryScopeGroups           CategoryScope = "groups"
	CategoryScopeRoles            CategoryScope = "roles"
	CategoryScopePlanEnvironments CategoryScope = "plan-environments"
	CategoryScopePlanTags         CategoryScope = "plan-tags"
)
