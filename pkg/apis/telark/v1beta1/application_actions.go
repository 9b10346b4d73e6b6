package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ApplicationAction is the subresources applications/sync and applications/resume.
// Writing it acts, in the name of the caller.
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
	// Hold is the GitOps hold in force, if any.
	// +optional
	Hold *v1alpha1.Hold `json:"hold,omitempty"`
}

// Rollback is the subresource applications/rollback. Writing it asks for a rollback, in the name of
// the caller; a dry-run only shows what that would do.
//
// +kubebuilder:object:root=true
type Rollback struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the request. It is empty when read.
	// +optional
	Spec RollbackSpec `json:"spec"`
	// Status is what the request does.
	// +optional
	Status RollbackStatus `json:"status,omitzero"`
}

// RollbackSpec names a snapshot, by id or by generation, or else aborts.
type RollbackSpec struct {
	// SnapshotID is the snapshot to restore.
	// +optional
	SnapshotID string `json:"snapshotID,omitempty"`
	// Generation is the generation to restore.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// Namespace says where, for an application that is in several.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// IncludeSecrets restores Secrets too. By default a credential that was rotated stays rotated.
	// +optional
	IncludeSecrets bool `json:"includeSecrets,omitempty"`
	// Reason is kept with the rollback. It has at most 500 characters.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Abort stops the rollback that has not finished.
	// +optional
	Abort bool `json:"abort,omitempty"`
}

// RollbackStatus is what a request for a rollback does.
type RollbackStatus struct {
	// Rollback is the application's latest rollback, without its results.
	// +optional
	Rollback *v1alpha1.RollbackRecord `json:"rollback,omitempty"`
	// Preview says what the request will do with each object.
	// +optional
	// +listType=atomic
	Preview []ObjectPreview `json:"preview,omitempty"`
}

// ObjectPreview is what a rollback will do with one object.
type ObjectPreview struct {
	v1alpha1.ResourceRef `json:",inline"`
	// Action is what will be done.
	// +optional
	Action v1alpha1.RestoreAction `json:"action,omitempty"`
	// Message says what will not be restored, and why.
	// +optional
	Message string `json:"message,omitempty"`
	// Diff lists the fields that differ, for a caller who may read the object.
	// +optional
	// +listType=atomic
	Diff []FieldDiff `json:"diff,omitempty"`
	// HeldFrom is the GitOps tool that will be kept from changing the object, and its source.
	// +optional
	HeldFrom string `json:"heldFrom,omitempty"`
	// SharedWith names the other applications that use the object.
	// +optional
	// +listType=atomic
	SharedWith []string `json:"sharedWith,omitempty"`
}

// FieldDiff is one field that differs from the snapshot. The values of Secrets are masked.
type FieldDiff struct {
	// Field is its path.
	// +optional
	Field string `json:"field,omitempty"`
	// Live is its value now, if it has one.
	// +optional
	Live string `json:"live,omitempty"`
	// Snapshot is its value in the snapshot, if it has one.
	// +optional
	Snapshot string `json:"snapshot,omitempty"`
}
