package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The types of a plan's conditions, beside the Ready and Stalled that kstatus reads.
const (
	// ConditionApproved is true when the spec as it stands is approved, or needs no approval.
	ConditionApproved = "Approved"
	// ConditionActive is true once the cluster has been seen to apply the plan's policies.
	ConditionActive = "Active"
	// ConditionPoliciesHealthy is true when the admission policies are those that the plan calls for.
	ConditionPoliciesHealthy = "PoliciesHealthy"
	// ConditionScopeResolved is false while the scope names something that does not exist.
	ConditionScopeResolved = "ScopeResolved"
)

// ProtectionPlanStatus holds the decisions made on a plan and how its enforcement stands.
type ProtectionPlanStatus struct {
	// ObservedGeneration is the generation that this status describes, or -1 before the first.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Phase is where the plan is in its life.
	// +optional
	Phase PlanPhase `json:"phase,omitempty"`
	// Reason explains the phase in a sentence.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Conditions are Ready, Stalled, Approved, Active, PoliciesHealthy and ScopeResolved.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Mode is the mode of the spec in force, which an edit does not change until it is approved.
	// +optional
	Mode PlanMode `json:"mode,omitempty"`
	// Window is the window of the spec in force: for a recurring plan, the current or the next one.
	// +optional
	Window PlanWindow `json:"window,omitzero"`
	// Approval holds the request for approval, its outcome and the spec in force.
	// +optional
	Approval PlanApprovalStatus `json:"approval,omitzero"`

	// RenderedPolicies names the plan's admission policies.
	// +optional
	// +listType=atomic
	RenderedPolicies []string `json:"renderedPolicies,omitempty"`
	// Health sums up healthDetail. It is unknown while the plan has no policies.
	// +optional
	Health PlanHealth `json:"health,omitempty"`
	// HealthCheckedAt is when a check last found the health changed.
	// +optional
	HealthCheckedAt *metav1.Time `json:"healthCheckedAt,omitempty"`
	// HealthDetail has an entry for each admission policy.
	// +optional
	// +listType=atomic
	HealthDetail []PolicyHealth `json:"healthDetail,omitempty"`
	// Tampering lists the latest edits and deletions of the plan's policies that were repaired.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Tampering []Tampering `json:"tampering,omitempty"`

	// StartedAt is when the plan last became active.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// StartedBy is the approver or, where none was needed, the last editor.
	// +optional
	StartedBy string `json:"startedBy,omitempty"`
	// TerminatedAt is when the plan ended or was canceled.
	// +optional
	TerminatedAt *metav1.Time `json:"terminatedAt,omitempty"`
	// TerminatedBy is who canceled the plan, or "system" when its window ended.
	// +optional
	TerminatedBy string `json:"terminatedBy,omitempty"`
	// Covered lists all that the plan's applications have held since its window opened.
	// It only grows, so that taking an object out of an application does not unfreeze it.
	// +optional
	// +listType=atomic
	Covered []CoveredApplication `json:"covered,omitempty"`
	// Rollbacks lists the latest rollbacks that went ahead though the policies forbid them.
	// +optional
	// +listType=atomic
	Rollbacks []PlanRollback `json:"rollbacks,omitempty"`
	// Exceptions lists who may pass the plan for a while, and the latest who could, oldest first.
	// +optional
	// +listType=atomic
	Exceptions []Exception `json:"exceptions,omitempty"`
	// Enforced lists the latest periods in which the policies were seen in effect, oldest first.
	// +optional
	// +listType=atomic
	Enforced []Period `json:"enforced,omitempty"`
}

// PlanWindow is when a plan holds. A permanent plan has neither time.
type PlanWindow struct {
	// StartAt is when the window opens.
	// +optional
	StartAt *metav1.Time `json:"startAt,omitempty"`
	// EndAt is when the window closes.
	// +optional
	EndAt *metav1.Time `json:"endAt,omitempty"`
	// Summary is the window as people read it.
	// +optional
	Summary string `json:"summary,omitempty"`
	// ReportID identifies the window's report.
	// +optional
	ReportID string `json:"reportID,omitempty"`
}

// PlanApprovalStatus holds the request for approval, its outcome and the spec in force.
type PlanApprovalStatus struct {
	// Required is whether the spec as it stands needs a second person's approval.
	// +optional
	Required bool `json:"required"`
	// Digest identifies the material part of the spec as it stands.
	// +optional
	Digest string `json:"digest,omitempty"`
	// State is how the request for that digest stands. It is empty where none was needed.
	// +optional
	State ApprovalState `json:"state,omitempty"`
	// RequestedBy is whose write asked for approval.
	// +optional
	RequestedBy string `json:"requestedBy,omitempty"`
	// RequestedAt is when approval was asked for.
	// +optional
	RequestedAt *metav1.Time `json:"requestedAt,omitempty"`
	// DecidedBy is who approved or rejected the request.
	// +optional
	DecidedBy string `json:"decidedBy,omitempty"`
	// DecidedAt is when they did.
	// +optional
	DecidedAt *metav1.Time `json:"decidedAt,omitempty"`
	// Comment is what they said.
	// +optional
	// +kubebuilder:validation:MaxLength=500
	Comment string `json:"comment,omitempty"`
	// History lists the latest requests and decisions, oldest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	History []ApprovalEvent `json:"history,omitempty"`

	// ApprovedSpec is the spec in force: the last that was approved, or that needed no approval.
	// +optional
	ApprovedSpec *ProtectionPlanSpec `json:"approvedSpec,omitempty"`
	// ApprovedBy is who approved that spec. It is empty where nobody had to.
	// +optional
	ApprovedBy string `json:"approvedBy,omitempty"`
	// ApprovedAt is when they did.
	// +optional
	ApprovedAt *metav1.Time `json:"approvedAt,omitempty"`
	// ApprovedGeneration is the last generation that a person approved. Later editors cannot decide.
	// +optional
	ApprovedGeneration int64 `json:"approvedGeneration,omitempty"`
	// Protected is true when the spec in force needed approval when it was approved.
	// Every material edit then needs approval too, and the plan cannot be deleted before it ends.
	// +optional
	Protected bool `json:"protected,omitempty"`
	// ReactivatedBy lists who reactivated the plan since its last approval. They cannot decide.
	// +optional
	// +listType=atomic
	ReactivatedBy []string `json:"reactivatedBy,omitempty"`
}

// ApprovalEvent is one request or decision.
type ApprovalEvent struct {
	// Event is what happened.
	Event ApprovalEventType `json:"event"`
	// By is who did it.
	// +optional
	By string `json:"by,omitempty"`
	// At is when.
	At metav1.Time `json:"at"`
	// Comment is what they said.
	// +optional
	// +kubebuilder:validation:MaxLength=500
	Comment string `json:"comment,omitempty"`
}

// PolicyHealth is how one admission policy stands.
type PolicyHealth struct {
	// PolicyName is the name of the ValidatingAdmissionPolicy and of its binding.
	PolicyName string `json:"policyName"`
	// Namespace is the namespace that the policy covers, where it covers just one.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Present is whether the policy and its binding exist as rendered.
	// +optional
	Present bool `json:"present"`
	// Ready is whether a probe has shown the cluster applying the policy.
	// +optional
	Ready bool `json:"ready"`
	// FailureAction is Enforce or Audit.
	// +optional
	FailureAction string `json:"failureAction,omitempty"`
}

// Tampering is one repair of an admission policy.
type Tampering struct {
	// PolicyName is the name of the policy.
	PolicyName string `json:"policyName"`
	// Finding is what had been done to the policy or its binding.
	Finding string `json:"finding"`
	// RepairedAt is when it was put right.
	RepairedAt metav1.Time `json:"repairedAt"`
}

// CoveredApplication lists the objects that a plan covers for one application.
type CoveredApplication struct {
	// Name is the application's name.
	// +optional
	Name string `json:"name,omitempty"`
	// Resources are written as namespace/Kind/name.
	// +optional
	// +listType=atomic
	Resources []string `json:"resources,omitempty"`
}

// PlanRollback is a rollback that went ahead though a plan forbids its writes.
type PlanRollback struct {
	// Application is what was rolled back.
	// +optional
	Application string `json:"application,omitempty"`
	// ID identifies the rollback in that application's status.
	// +optional
	ID string `json:"id,omitempty"`
	// By is who asked for it.
	// +optional
	By string `json:"by,omitempty"`
	// At is when they asked.
	// +optional
	At metav1.Time `json:"at,omitzero"`
}

// Period is a stretch of time.
type Period struct {
	// From is when it began.
	From metav1.Time `json:"from"`
	// Until is when it ended, if it has.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
}
