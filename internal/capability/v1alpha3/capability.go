package v1alpha3

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Capability is an ikanos spec to run as a service.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=cap
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name=Label,type=string,JSONPath=`.status.label`
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Endpoint,type=string,JSONPath=`.status.endpoint`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name=Tier,type=string,JSONPath=`.status.tier`,priority=1
// +kubebuilder:printcolumn:name=Status,type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type Capability struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is either an ikanos spec (ikanos, info, capability, binds and any other field) or a specRef.
	// +optional
	Spec CapabilitySpec `json:"spec"`
	// Status is written by the operator.
	// +optional
	// +kubebuilder:default={observedGeneration:-1}
	Status CapabilityStatus `json:"status,omitzero"`
}

// CapabilityList is a list of Capability objects.
//
// +kubebuilder:object:root=true
type CapabilityList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []Capability `json:"items"`
}

// Phase says whether the operator could deploy a Capability.
//
// +kubebuilder:validation:Enum=Running;Failed
type Phase string

// The phases.
const (
	PhaseRunning Phase = "Running"
	PhaseFailed  Phase = "Failed"
)

// CapabilityStatus is the result of reconciling a Capability.
type CapabilityStatus struct {
	// ObservedGeneration is the generation that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Phase is Running once the objects that the operator creates match the spec.
	// It is Failed while the operator cannot make them match.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Label is the spec's info.display, or else the Capability's name.
	// +optional
	Label string `json:"label,omitempty"`
	// Endpoint is the in-cluster URL of the first port that is not a control port.
	// +optional
	Endpoint string `json:"endpoint,omitempty"`
	// Tier is the name of the CapabilityClass or the built-in tier in use, after any fallback.
	// +optional
	Tier string `json:"tier,omitempty"`
	// Conditions are Ready and Stalled. Ready is true once the pods have rolled out.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
