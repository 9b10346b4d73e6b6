package v1alpha3

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CapabilityClass defines a tier: a set of resource, autoscaling and resilience settings.
// A Capability selects one with the label naftiko.io/tier.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=capclass
// +kubebuilder:printcolumn:name=CPU,type=string,JSONPath=`.spec.resources.requests.cpu`
// +kubebuilder:printcolumn:name=Memory,type=string,JSONPath=`.spec.resources.requests.memory`
// +kubebuilder:printcolumn:name=Min,type=integer,JSONPath=`.spec.hpa.minReplicas`
// +kubebuilder:printcolumn:name=Max,type=integer,JSONPath=`.spec.hpa.maxReplicas`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type CapabilityClass struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec has the tier's settings.
	// A section that it leaves out comes from the built-in tier of the same name, or from standard if there is none.
	// +optional
	Spec CapabilityClassSpec `json:"spec"`
}

// CapabilityClassList is a list of CapabilityClass objects.
//
// +kubebuilder:object:root=true
type CapabilityClassList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []CapabilityClass `json:"items"`
}

// CapabilityClassSpec sizes the Capabilities of a tier.
type CapabilityClassSpec struct {
	// Resources are the requests and limits of each pod.
	// +optional
	Resources *Resources `json:"resources,omitempty"`
	// HPA bounds the number of pods.
	// +optional
	HPA *Autoscaling `json:"hpa,omitempty"`
	// Resilience applies to each upstream API that a Capability consumes. An ikanos spec calls those namespaces.
	// +optional
	Resilience Resilience `json:"resilience,omitzero"`
}

// Resources are a container's requests and limits.
type Resources struct {
	// Requests should include cpu, because the autoscaler measures usage against it.
	// +optional
	Requests corev1.ResourceList `json:"requests,omitempty"`
	// Limits are the most that a pod may use.
	// +optional
	Limits corev1.ResourceList `json:"limits,omitempty"`
}

// Autoscaling configures a HorizontalPodAutoscaler.
//
// +kubebuilder:validation:XValidation:rule="self.minReplicas <= self.maxReplicas",message="minReplicas must not exceed maxReplicas"
type Autoscaling struct {
	// MinReplicas is the fewest pods.
	// +kubebuilder:validation:Minimum=1
	MinReplicas int32 `json:"minReplicas"`
	// MaxReplicas is the most pods.
	MaxReplicas int32 `json:"maxReplicas"`
	// TargetCPUUtilizationPercentage is the share of the requested CPU to aim for. It defaults to 80.
	// +optional
	// +kubebuilder:validation:Minimum=1
	TargetCPUUtilizationPercentage *int32 `json:"targetCPUUtilizationPercentage,omitempty"`
}
