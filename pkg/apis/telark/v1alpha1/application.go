package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Application is a group of workloads with the objects that they use. Telark discovers it.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=tapp,categories=telark
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Health,type=string,JSONPath=`.status.health.status`
// +kubebuilder:printcolumn:name=Ready,type=integer,JSONPath=`.status.health.readyReplicas`
// +kubebuilder:printcolumn:name=Replicas,type=integer,JSONPath=`.status.health.totalReplicas`
// +kubebuilder:printcolumn:name=Generation,type=integer,JSONPath=`.status.history.generation`
// +kubebuilder:printcolumn:name="Last change",type=string,JSONPath=`.status.history.changeLog[-1:].changeClass`
// +kubebuilder:printcolumn:name=By,type=string,JSONPath=`.status.history.changeLog[-1:].changedBy`
// +kubebuilder:printcolumn:name=Changed,type=date,JSONPath=`.status.history.changeLog[-1:].detectedAt`
// +kubebuilder:printcolumn:name="Held by",type=string,JSONPath=`.status.hold.by`,priority=1
// +kubebuilder:printcolumn:name="Managed by",type=string,JSONPath=`.spec.managed.by`,priority=1
// +kubebuilder:printcolumn:name=Summary,type=string,JSONPath=`.status.history.changeLog[-1:].summary`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type Application struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec identifies the application.
	// +optional
	Spec ApplicationSpec `json:"spec"`
	// Status lists the application's objects, its health and its history.
	// +optional
	// +kubebuilder:default={observedGeneration:-1}
	Status ApplicationStatus `json:"status,omitzero"`
}

// ApplicationList is a list of Application objects.
//
// +kubebuilder:object:root=true
type ApplicationList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Application `json:"items"`
}

// GetConditions returns the conditions in the status.
func (a *Application) GetConditions() []metav1.Condition { return a.Status.Conditions }

// SetConditions replaces the conditions in the status.
func (a *Application) SetConditions(conditions []metav1.Condition) { a.Status.Conditions = conditions }

// ApplicationSpec identifies an application. Users may set only displayName and description.
type ApplicationSpec struct {
	// Name comes from the labels of the workloads, or else from a workload's name. Discovery sets it.
	// +optional
	Name string `json:"name,omitempty"`
	// DisplayName is the name shown to people.
	// +optional
	// +kubebuilder:validation:MaxLength=200
	DisplayName *string `json:"displayName,omitempty"`
	// Description says what the application does.
	// +optional
	// +kubebuilder:validation:MaxLength=1000
	Description *string `json:"description,omitempty"`
	// Managed says which tool deploys the application. Discovery sets it.
	// +optional
	Managed Managed `json:"managed,omitzero"`
}

// Managed says which tool deploys an application.
type Managed struct {
	// By is helm, argocd, flux, operator or manual.
	// If an operator writes the workloads, it is the tool that deploys their owner, or operator if no tool does.
	// +optional
	By string `json:"by,omitempty"`
	// Chart is the name of the Helm chart.
	// +optional
	Chart string `json:"chart,omitempty"`
	// Version is the version of that chart.
	// +optional
	Version string `json:"version,omitempty"`
	// Owner is the top-level custom resource that owns the workloads, if an operator writes them.
	// +optional
	Owner OwnerRef `json:"owner,omitzero"`
}

// OwnerRef names a custom resource.
type OwnerRef struct {
	// APIGroup is the custom resource's API group.
	// +optional
	APIGroup string `json:"apiGroup,omitempty"`
	// Kind is the custom resource's kind.
	// +optional
	Kind string `json:"kind,omitempty"`
	// Name is the custom resource's name.
	// +optional
	Name string `json:"name,omitempty"`
}
