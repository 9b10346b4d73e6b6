package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// RollbackRecord is one rollback.
type RollbackRecord struct {
	// ID identifies the rollback.
	// +optional
	ID string `json:"id,omitempty"`
	// TargetSnapshotID is the snapshot to restore.
	// +optional
	TargetSnapshotID string `json:"targetSnapshotId,omitempty"`
	// TargetGeneration is that snapshot's generation.
	// +optional
	TargetGeneration int64 `json:"targetGeneration,omitempty"`
	// TargetPath is where the store keeps it.
	// +optional
	TargetPath string `json:"targetPath,omitempty"`
	// TriggeredBy is who asked.
	// +optional
	TriggeredBy string `json:"triggeredBy,omitempty"`
	// TriggeredAt is when they asked.
	// +optional
	TriggeredAt metav1.Time `json:"triggeredAt,omitzero"`
	// CompletedAt is when the rollback ended.
	// +optional
	CompletedAt *metav1.Time `json:"completedAt,omitempty"`
	// Status is how it stands.
	// +optional
	Status RollbackStatus `json:"status,omitempty"`
	// Error is why it failed.
	// +optional
	Error string `json:"error,omitempty"`
	// RestoredGeneration is the generation that was restored.
	// +optional
	RestoredGeneration int64 `json:"restoredGeneration,omitempty"`
	// Namespace is the namespace that it restores.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Reason is why it was asked for.
	// +optional
	Reason string `json:"reason,omitempty"`
	// IncludeSecrets is whether Secrets are restored too.
	// +optional
	IncludeSecrets bool `json:"includeSecrets,omitempty"`
	// ExemptGroups lists those of the requester's groups that a plan exempts.
	// +optional
	// +listType=atomic
	ExemptGroups []string `json:"exemptGroups,omitempty"`
	// StartedAt is when the state before it had been recorded.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// SnapshotBefore is the snapshot of that state, to which it can be rolled back.
	// +optional
	SnapshotBefore string `json:"snapshotBefore,omitempty"`
	// AbortedBy is who asked for it to stop.
	// +optional
	AbortedBy string `json:"abortedBy,omitempty"`
	// ContradictsPlans names the active plans that forbid its writes, but audit or allow rollbacks.
	// +optional
	// +listType=atomic
	ContradictsPlans []string `json:"contradictsPlans,omitempty"`
	// Results says what happened to each object. Only the latest rollback lists them all.
	// +optional
	// +listType=atomic
	Results []RollbackResult `json:"results,omitempty"`
}

// Finished reports whether the rollback has ended, in whatever way.
func (r *RollbackRecord) Finished() bool {
	return r.Status != RollbackPending && r.Status != RollbackInProgress
}

// RollbackResult is what a rollback did with one object.
type RollbackResult struct {
	ResourceRef `json:",inline"`
	// Action is what was asked for, and what the requester's rights were checked for.
	// +optional
	Action RestoreAction `json:"action,omitempty"`
	// Outcome is what happened.
	// +optional
	Outcome RestoreOutcome `json:"outcome,omitempty"`
	// Message says what was not restored, and why.
	// +optional
	Message string `json:"message,omitempty"`
	// FingerprintBefore is the object's fingerprint before it was written.
	// +optional
	FingerprintBefore string `json:"fingerprintBefore,omitempty"`
	// FingerprintAfter is its fingerprint after.
	// +optional
	FingerprintAfter string `json:"fingerprintAfter,omitempty"`
	// APIVersion is set for a custom resource.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
}

// Hold keeps GitOps tools from undoing a rollback, until someone hands control back to them.
type Hold struct {
	// By is who asked for the latest rollback that it holds.
	// +optional
	By string `json:"by,omitempty"`
	// Since is when it began.
	// +optional
	Since metav1.Time `json:"since,omitzero"`
	// Reason is why that rollback was asked for.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Objects lists what is held.
	// +optional
	// +listType=atomic
	Objects []HeldObject `json:"objects,omitempty"`
	// ResumedBy is who asked for it to be lifted. It is set until that is done.
	// +optional
	ResumedBy string `json:"resumedBy,omitempty"`
	// ResumeReason is why they asked.
	// +optional
	ResumeReason string `json:"resumeReason,omitempty"`
}

// HeldObject is one object that a GitOps tool is kept from changing.
type HeldObject struct {
	ResourceRef `json:",inline"`
	// Tool is flux or argocd.
	// +optional
	Tool string `json:"tool,omitempty"`
	// Source is the Kustomization, HelmRelease or Argo CD Application that applies the object.
	// +optional
	Source ResourceRef `json:"source,omitzero"`
	// RollbackID is the rollback for which it was first held.
	// +optional
	RollbackID string `json:"rollbackID,omitempty"`
	// APIVersion is set for a custom resource.
	// +optional
	APIVersion string `json:"apiVersion,omitempty"`
}
