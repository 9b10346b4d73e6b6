package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ApplicationHistory lists an application's latest changes.
type ApplicationHistory struct {
	// Generation is the generation of the last entry.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// HasDrift is whether the last change to the objects went against an active plan.
	// +optional
	HasDrift bool `json:"hasDrift"`
	// LastModifiedBy is who made that change.
	// +optional
	LastModifiedBy string `json:"lastModifiedBy,omitempty"`
	// LastModifiedAt is when it was seen.
	// +optional
	LastModifiedAt *metav1.Time `json:"lastModifiedAt,omitempty"`
	// ChangeLog holds the latest entries, oldest first.
	// +optional
	// +listType=atomic
	ChangeLog []ChangeLogEntry `json:"changeLog,omitempty"`
	// PendingSnapshot is the generation whose snapshot the store has yet to take, if any.
	// +optional
	PendingSnapshot int64 `json:"pendingSnapshot,omitempty"`
}

// ChangeLogEntry is one generation of an application.
type ChangeLogEntry struct {
	// Generation counts from 1.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// DetectedAt is when the change was seen.
	// +optional
	DetectedAt metav1.Time `json:"detectedAt,omitzero"`
	// ChangeClass is its headline.
	// +optional
	ChangeClass ChangeClass `json:"changeClass,omitempty"`
	// Severity ranks it.
	// +optional
	Severity Severity `json:"severity,omitempty"`
	// ChangedBy is the authenticated user who made it, or "unknown".
	// +optional
	ChangedBy string `json:"changedBy,omitempty"`
	// Fingerprint is the same for entries with the same changes.
	// +optional
	Fingerprint string `json:"fingerprint,omitempty"`
	// IsIncident is whether health got worse.
	// +optional
	IsIncident bool `json:"isIncident"`
	// IsRecovery is whether the application is healthy again after an incident.
	// +optional
	IsRecovery bool `json:"isRecovery"`
	// Changes lists what changed.
	// +optional
	// +listType=atomic
	Changes []FieldChange `json:"changes,omitempty"`
	// OmittedChanges counts the changes that did not fit into that list.
	// +optional
	OmittedChanges int32 `json:"omittedChanges,omitempty"`
	// Summary is one plain sentence.
	// +optional
	Summary string `json:"summary,omitempty"`
	// SnapshotBefore is the id of the last snapshot before the change, of the first namespace that it touched.
	// +optional
	SnapshotBefore string `json:"snapshotBefore,omitempty"`
	// ContradictsPlans names the active plans that forbid the change.
	// +optional
	// +listType=atomic
	ContradictsPlans []string `json:"contradictsPlans,omitempty"`
	// Revision is what a GitOps tool was applying when it made the change.
	// +optional
	Revision string `json:"revision,omitempty"`
	// RollbackID is the rollback that made the change, if one did.
	// +optional
	RollbackID string `json:"rollbackID,omitempty"`
	// AlsoChangedBy lists the other authors of the generation. Where several wrote one object,
	// which of them changed which field is not known.
	// +optional
	// +listType=atomic
	AlsoChangedBy []string `json:"alsoChangedBy,omitempty"`
}

// FieldChange is a change to one field.
type FieldChange struct {
	// Field names the field.
	// +optional
	Field string `json:"field,omitempty"`
	// Description says what happened, and to which object.
	// +optional
	Description string `json:"description,omitempty"`
	// ChangeType is whether the field was added, removed or updated.
	// +optional
	ChangeType ChangeType `json:"changeType,omitempty"`
	// OldValue is the value before, unless it may be confidential.
	// +optional
	OldValue string `json:"oldValue,omitempty"`
	// NewValue is the value after, unless it may be confidential.
	// +optional
	NewValue string `json:"newValue,omitempty"`
	// Object is namespace/Kind/name. It is empty for a change of health.
	// +optional
	Object string `json:"object,omitempty"`
	// ChangedBy is who changed the field, where that is not the entry's author.
	// +optional
	ChangedBy string `json:"changedBy,omitempty"`
}

// SnapshotRef describes the snapshot of an application in one namespace at one generation.
type SnapshotRef struct {
	// ID identifies the snapshot.
	// +optional
	ID string `json:"id,omitempty"`
	// Generation is the generation that it shows.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// ChangeClass is the class of the change that led to that generation.
	// +optional
	ChangeClass ChangeClass `json:"changeClass,omitempty"`
	// Severity is the severity of that change.
	// +optional
	Severity Severity `json:"severity,omitempty"`
	// TakenAt is when it was taken.
	// +optional
	TakenAt metav1.Time `json:"takenAt,omitzero"`
	// Namespace is the namespace that it shows.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Path is where the store keeps it.
	// +optional
	Path string `json:"path,omitempty"`
	// Digest is the SHA-256 of what the store keeps.
	// +optional
	Digest string `json:"digest,omitempty"`
	// Size is its length in bytes.
	// +optional
	Size int64 `json:"size,omitempty"`
	// KeyID names the key that its Secrets are encrypted with, if it has any.
	// +optional
	KeyID string `json:"keyID,omitempty"`
}
