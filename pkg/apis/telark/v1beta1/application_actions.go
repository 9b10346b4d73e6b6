package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ApplicationAction is the subresource applications/sync. Writing it acts, in the name of the caller.
//
// +kubebuilder:object:root=true
type ApplicationAction struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the request. It is empty when read.
	// +optional
	Spec ActionSpec `json:"spec"`
	// Status is how the application stands.
	// +optional
	Status ApplicationActionStatus `json:"status,omitzero"`
}

// ApplicationActionStatus is how an application stands.
type ApplicationActionStatus struct {
	// LastForceSync is the latest forced rediscovery.
	// +optional
	LastForceSync *v1alpha1.ForceSync `json:"lastForceSync,omitempty"`
}
