package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// SnapshotList is the subresource applications/snapshots.
//
// +kubebuilder:object:root=true
type SnapshotList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	// Items lists the snapshots, oldest first and without their manifests.
	Items []Snapshot `json:"items"`
}

// Snapshot is a stored copy of an application's manifests, for one generation and one namespace. Its name is its id.
//
// +kubebuilder:object:root=true
type Snapshot struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	v1alpha1.SnapshotRef `json:",inline"`
	// Manifests holds the objects, with the values of Secrets masked.
	// +optional
	// +listType=atomic
	Manifests []runtime.RawExtension `json:"manifests,omitempty"`
}
