package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ApplicationHistory lists an application's latest changes.
type ApplicationHistory struct {
	// Generation is the number of the latest entry. It is not metadata.generation.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// HasDrift is true if an active plan forbids the latest change to the application's objects.
	// +optional
	HasDrift bool `json:"hasDrift"`
	// LastModifiedBy is who made the latest change to the application's objects.
	// +optional
	LastModifiedBy string `json:"lastModifiedBy,omitempty"`
	// LastModifiedAt is when Telark detected the latest change to the application's objects.
	// +optional
	LastModifiedAt *metav1.Time `json:"lastModifiedAt,omitempty"`
	// ChangeLog holds the latest entries, oldest first.
	// +optional
	// +listType=atomic
	ChangeLog []ChangeLogEntry `json:"changeLog,omitempty"`
	// PendingSnapshot is the latest generation whose snapshot has not been stored yet, if any.
	// +optional
	PendingSnapshot int64 `json:"pendingSnapshot,omitempty"`
}

// ChangeLogEntry is one entry in an application's history.
type ChangeLogEntry struct {
	// Generation is the number of the entry, starting at 1. It is not metadata.generation.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// Namespace is the namespace of the installation that changed. An entry without one may span several.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Release is the release of that installation, if it has one.
	// +optional
	Release string `json:"release,omitempty"`
	// DetectedAt is when Telark detected the change.
	// +optional
	DetectedAt metav1.Time `json:"detectedAt,omitzero"`
	// ChangeClass is the main category of the change.
	// +optional
	ChangeClass ChangeClass `json:"changeClass,omitempty"`
	// Severity is how serious the change is.
	// +optional
	Severity Severity `json:"severity,omitempty"`
	// ChangedBy is the authenticated user who made the change, or "unknown".
	// +optional
	ChangedBy string `json:"changedBy,omitempty"`
	// Fingerprint is a hash of the changes. Entries with the same changes have the same fingerprint.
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
	// OmittedChanges counts the changes that were left out because the list of changes was full.
	// +optional
	OmittedChanges int32 `json:"omittedChanges,omitempty"`
	// Summary describes the change in one sentence.
	// +optional
	Summary string `json:"summary,omitempty"`
	// Diagnosis says, for an incident, what was failing and which change most likely caused it.
	// +optional
	Diagnosis string `json:"diagnosis,omitempty"`
	// Rewording is a model's version of the summary.
	// +optional
	Rewording *Rewording `json:"rewording,omitempty"`
	// SnapshotBefore is the id of the installation's last snapshot before the change.
	// +optional
	SnapshotBefore string `json:"snapshotBefore,omitempty"`
	// ContradictsPlans names the active plans that forbid the change, and that did not let it through on purpose.
	// +optional
	// +listType=atomic
	ContradictsPlans []string `json:"contradictsPlans,omitempty"`
	// Passes says which plans let the change through on purpose, and why.
	// +optional
	// +listType=atomic
	Passes []Pass `json:"passes,omitempty"`
	// ForbiddenWrites says whose writes the plans in contradictsPlans and passes forbid. It is empty if all are changedBy's.
	// +optional
	// +listType=atomic
	ForbiddenWrites []ForbiddenWrite `json:"forbiddenWrites,omitempty"`
	// Revision is what a GitOps tool was applying when it made the change.
	// +optional
	Revision string `json:"revision,omitempty"`
	// RollbackID is the rollback that made the change, if one did.
	// +optional
	RollbackID string `json:"rollbackID,omitempty"`
	// AlsoChangedBy lists the other users who made changes in this generation.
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
	// OldValue is the value before the change. It is left out if it may be confidential.
	// +optional
	OldValue string `json:"oldValue,omitempty"`
	// NewValue is the value after the change. It is left out if it may be confidential.
	// +optional
	NewValue string `json:"newValue,omitempty"`
	// Object is the changed object, as namespace/Kind/name. It is empty for a change of health.
	// +optional
	Object string `json:"object,omitempty"`
	// ChangedBy is who changed the field. It is set only if it differs from the entry's changedBy.
	// +optional
	ChangedBy string `json:"changedBy,omitempty"`
}

// SnapshotRef describes the snapshot of one installation at one generation.
type SnapshotRef struct {
	// ID identifies the snapshot.
	// +optional
	ID string `json:"id,omitempty"`
	// Generation is the number of the history entry that the snapshot belongs to.
	// +optional
	Generation int64 `json:"generation,omitempty"`
	// ChangeClass is the class of the change that led to that generation.
	// +optional
	ChangeClass ChangeClass `json:"changeClass,omitempty"`
	// Severity is the severity of that change.
	// +optional
	Severity Severity `json:"severity,omitempty"`
	// TakenAt is when the snapshot was taken.
	// +optional
	TakenAt metav1.Time `json:"takenAt,omitzero"`
	// Namespace is the namespace of the objects in the snapshot.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Release is the release of the installation, if it has one.
	// +optional
	Release string `json:"release,omitempty"`
	// Healthy is true if the rollout of this generation finished with every replica ready, and no incident followed
	// before the next change.
	// +optional
	Healthy bool `json:"healthy,omitempty"`
	// SupersededBy is the generation at which the installation next changed, if it has.
	// +optional
	SupersededBy int64 `json:"supersededBy,omitempty"`
	// Path is the snapshot's location in the snapshot store.
	// +optional
	Path string `json:"path,omitempty"`
	// Digest is the SHA-256 of the stored snapshot.
	// +optional
	Digest string `json:"digest,omitempty"`
	// Size is the size of the stored snapshot in bytes.
	// +optional
	Size int64 `json:"size,omitempty"`
	// KeyID names the key that encrypts the Secrets in the snapshot. It is empty if there are no Secrets.
	// +optional
	KeyID string `json:"keyID,omitempty"`
	// InventoryVersion says which kinds Telark tracked when it took the snapshot. A rollback prunes no other kind.
	// +optional
	InventoryVersion int32 `json:"inventoryVersion,omitempty"`
	// Parts lists the large objects that are stored apart from the snapshot, so that snapshots can share them.
	// +optional
	// +listType=atomic
	Parts []SnapshotPart `json:"parts,omitempty"`
}

// SnapshotPart is an object that is stored once for all the snapshots that have it.
type SnapshotPart struct {
	// Path is the part's location in the snapshot store.
	// +optional
	Path string `json:"path,omitempty"`
	// Size is the size of the stored part in bytes.
	// +optional
	Size int64 `json:"size,omitempty"`
}
