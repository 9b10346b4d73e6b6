package v1alpha1

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The types of a plan's conditions. A plan also has Ready and Stalled, which kstatus reads.
const (
	// ConditionApproved is true when the current spec is approved, or needs no approval.
	ConditionApproved = "Approved"
	// ConditionActive is true once a probe has shown that kube-apiserver applies the plan's admission policies,
	// and something in its scope exists.
	ConditionActive = "Active"
	// ConditionPoliciesHealthy is true when the installed admission policies match the plan.
	ConditionPoliciesHealthy = "PoliciesHealthy"
	// ConditionScopeResolved is false while the scope names something that does not exist.
	ConditionScopeResolved = "ScopeResolved"
	// ConditionSelfHealing is false if the plan would keep an operator from replacing its pods.
	ConditionSelfHealing = "SelfHealing"
	// ConditionClockRunning is true if the plan's windows would open and close, and its exceptions expire, while the
	// controllers are down. A plan has it only when one of those is due within hours.
	ConditionClockRunning = "ClockRunning"
)

// ReasonLifting is the reason of the condition Active while the policies of a window that is over may still refuse.
const ReasonLifting = "Lifting"

// The reasons that say that a plan freezes nothing, because nothing in its scope exists.
const (
	// ReasonNothingToCover is a reason of the condition Active.
	ReasonNothingToCover = "NothingToCover"
	// ReasonNotFound is a reason of the condition ScopeResolved.
	ReasonNotFound = "NotFound"
)

// ProtectionPlanStatus has the decisions made on a plan, and the state of its enforcement.
type ProtectionPlanStatus struct {
	// ObservedGeneration is the metadata.generation that this status describes.
	// It is -1 until the controllers first process the plan.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// Phase is the stage of the plan's lifecycle.
	// +optional
	Phase PlanPhase `json:"phase,omitempty"`
	// Reason explains the phase in a sentence.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Conditions are Ready, Stalled, Approved, Active, PoliciesHealthy, ScopeResolved, SelfHealing and ClockRunning.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// Mode is the mode of the approved spec. An edit that needs approval does not change it until it is approved.
	// +optional
	Mode PlanMode `json:"mode,omitempty"`
	// Window is the window of the approved spec. For a recurring plan, it is the current or the next window.
	// +optional
	Window PlanWindow `json:"window,omitzero"`
	// EndedWindow is the latest window that approvers ended early.
	// +optional
	EndedWindow *EndedWindow `json:"endedWindow,omitempty"`
	// Approval has the latest request for approval, its outcome and the approved spec.
	// +optional
	Approval PlanApprovalStatus `json:"approval,omitzero"`
	// Decisions lists the latest decisions and votes, oldest first. The journal has them all.
	// +optional
	// +listType=atomic
	Decisions []Decision `json:"decisions,omitempty"`

	// RenderedPolicies names the plan's admission policies.
	// +optional
	// +listType=atomic
	RenderedPolicies []string `json:"renderedPolicies,omitempty"`
	// Health sums up healthDetail. It is unknown while the plan has no policies.
	// +optional
	Health PlanHealth `json:"health,omitempty"`
	// HealthCheckedAt is when the value of health last changed.
	// +optional
	HealthCheckedAt *metav1.Time `json:"healthCheckedAt,omitempty"`
	// HealthDetail has an entry for each admission policy.
	// +optional
	// +listType=atomic
	HealthDetail []PolicyHealth `json:"healthDetail,omitempty"`
	// Tampering lists the latest edits and deletions of the plan's admission policies that the controllers repaired.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	Tampering []Tampering `json:"tampering,omitempty"`

	// StartedAt is when the plan last became active.
	// +optional
	StartedAt *metav1.Time `json:"startedAt,omitempty"`
	// StartedBy is who approved the plan. If the plan needed no approval, it is who last edited it.
	// +optional
	StartedBy string `json:"startedBy,omitempty"`
	// TerminatedAt is when the plan ended or was canceled.
	// +optional
	TerminatedAt *metav1.Time `json:"terminatedAt,omitempty"`
	// TerminatedBy is who canceled the plan, or "system" when its window ended.
	// +optional
	TerminatedBy string `json:"terminatedBy,omitempty"`
	// Namespaces lists the first 500 namespaces that a plan for applications or with a selector reaches,
	// or would reach if it were active.
	// +optional
	// +listType=atomic
	Namespaces []string `json:"namespaces,omitempty"`
	// Selection is what the approved spec's namespaceSelector covers.
	// +optional
	Selection *Selection `json:"selection,omitempty"`
	// Covered lists every object that has been part of the plan's applications since the window opened.
	// It only grows, so that taking an object out of an application does not unfreeze it.
	// +optional
	// +listType=atomic
	Covered []CoveredApplication `json:"covered,omitempty"`
	// Rollbacks lists the latest rollbacks that were allowed although the plan forbids their writes.
	// +optional
	// +listType=atomic
	Rollbacks []PlanRollback `json:"rollbacks,omitempty"`
	// Exceptions lists the current exceptions and the latest ones that have ended, oldest first.
	// +optional
	// +listType=atomic
	Exceptions []Exception `json:"exceptions,omitempty"`
	// Enforced lists the latest periods in which the freeze was confirmed to be in effect, oldest first.
	// +optional
	// +listType=atomic
	Enforced []Period `json:"enforced,omitempty"`
	// Absences lists the latest periods of an open window in which the scope named something that did not exist.
	// +optional
	// +listType=atomic
	Absences []Absence `json:"absences,omitempty"`
}

// Absence is a period in which a plan's scope named namespaces or applications that did not exist.
type Absence struct {
	// From is when the period began.
	From metav1.Time `json:"from"`
	// Until is when the period ended. It is unset while the period lasts.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
	// Missing names the first ten of them, and counts the others.
	Missing string `json:"missing"`
	// WholeScope is true if nothing else in the scope existed, so that the plan froze nothing.
	// +optional
	WholeScope bool `json:"wholeScope,omitempty"`
}

// PlanWindow is the period for which a plan asks for a freeze. A permanent plan has no start and no end.
type PlanWindow struct {
	// StartAt is when the window opens.
	// +optional
	StartAt *metav1.Time `json:"startAt,omitempty"`
	// EndAt is when the window closes.
	// +optional
	EndAt *metav1.Time `json:"endAt,omitempty"`
	// Summary is the window as text, for display.
	// +optional
	Summary string `json:"summary,omitempty"`
	// ReportID identifies the window's report.
	// +optional
	ReportID string `json:"reportID,omitempty"`
}

// PlanApprovalStatus has the latest request for approval, its outcome and the approved spec.
type PlanApprovalStatus struct {
	// Required is whether the current spec needs a second person's approval.
	// +optional
	Required bool `json:"required"`
	// Digest is a hash of the fields of the current spec that an approval covers.
	// +optional
	Digest string `json:"digest,omitempty"`
	// State is the state of the request to approve that digest. It is empty if no approval was needed.
	// +optional
	State ApprovalState `json:"state,omitempty"`
	// RequestedBy is the user whose write led to the request for approval.
	// +optional
	RequestedBy string `json:"requestedBy,omitempty"`
	// RequestedAt is when approval was asked for.
	// +optional
	RequestedAt *metav1.Time `json:"requestedAt,omitempty"`
	// DecidedBy is who approved or rejected the request.
	// +optional
	DecidedBy string `json:"decidedBy,omitempty"`
	// DecidedAt is when the request was approved or rejected.
	// +optional
	DecidedAt *metav1.Time `json:"decidedAt,omitempty"`
	// Comment is the comment that was given with the decision.
	// +optional
	// +kubebuilder:validation:MaxLength=500
	Comment string `json:"comment,omitempty"`
	// Ballots has the votes for each decision that still lacks its quorum.
	// +optional
	// +listType=atomic
	Ballots []Ballot `json:"ballots,omitempty"`
	// History lists the latest requests and decisions, oldest first.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=20
	History []ApprovalEvent `json:"history,omitempty"`

	// ApprovedSpec is the spec that Telark enforces. It is the last spec that was approved, or that needed no approval.
	// +optional
	ApprovedSpec *ProtectionPlanSpec `json:"approvedSpec,omitempty"`
	// ApprovedBy is who approved approvedSpec. It is empty if no approval was needed.
	// +optional
	ApprovedBy string `json:"approvedBy,omitempty"`
	// Imported is true if that approval was given in upstream Telark. This one has not checked who gave it, or for what.
	// +optional
	Imported bool `json:"imported,omitempty"`
	// Votes lists everyone who approved approvedSpec, if that took a quorum. ApprovedBy is the last of them.
	// +optional
	// +listType=atomic
	Votes []Vote `json:"votes,omitempty"`
	// ApprovedAt is when approvedSpec was approved.
	// +optional
	ApprovedAt *metav1.Time `json:"approvedAt,omitempty"`
	// ApprovedGeneration is the last generation of the plan that a person approved.
	// Anyone who edited a later generation cannot approve or reject the plan.
	// +optional
	ApprovedGeneration int64 `json:"approvedGeneration,omitempty"`
	// Protected is true if approvedSpec needed approval when it was approved.
	// Every edit that changes the digest then needs approval too, and the plan cannot be deleted before it ends.
	// +optional
	Protected bool `json:"protected,omitempty"`
	// ReactivatedBy lists who reactivated the plan since its last approval. They cannot approve or reject it.
	// +optional
	// +listType=atomic
	ReactivatedBy []string `json:"reactivatedBy,omitempty"`
}

// ApprovalEvent is one request or decision.
type ApprovalEvent struct {
	// Event is what happened.
	Event ApprovalEventType `json:"event"`
	// By is who made the request or the decision.
	// +optional
	By string `json:"by,omitempty"`
	// At is the time of the request or the decision.
	At metav1.Time `json:"at"`
	// Comment is the comment that was given with the request or the decision.
	// +optional
	// +kubebuilder:validation:MaxLength=500
	Comment string `json:"comment,omitempty"`
}

// PolicyHealth is the state of one admission policy.
type PolicyHealth struct {
	// PolicyName is the name of the ValidatingAdmissionPolicy and of its binding, or of Kyverno's ValidatingPolicy.
	PolicyName string `json:"policyName"`
	// Purpose is what the policy is for.
	// +optional
	Purpose PolicyPurpose `json:"purpose,omitempty"`
	// Namespace is the namespace that the policy covers. It is set only if the policy covers exactly one.
	// +optional
	Namespace string `json:"namespace,omitempty"`
	// Present is whether the policy and its binding exist as Telark rendered them.
	// +optional
	Present bool `json:"present"`
	// Ready is whether a dry-run request has shown that kube-apiserver applies the policy.
	// +optional
	Ready bool `json:"ready"`
	// FailureAction is Enforce or Audit.
	// +optional
	FailureAction string `json:"failureAction,omitempty"`
}

// Tampering is an edit or deletion of an admission policy or its binding, which the controllers repaired.
type Tampering struct {
	// PolicyName is the name of the policy.
	PolicyName string `json:"policyName"`
	// Finding is what had been done to the policy or its binding.
	Finding string `json:"finding"`
	// RepairedAt is when the controllers repaired the policy or its binding.
	RepairedAt metav1.Time `json:"repairedAt"`
}

// WhileUnwatched ends the finding of a tampering whose time is not known.
const WhileUnwatched = " while no controller was watching, and may have been out of effect for that long"

// Unwatched reports whether the tampering happened while the controllers had no leader.
func (t Tampering) Unwatched() bool { return strings.HasSuffix(t.Finding, WhileUnwatched) }

// CoveredApplication lists the objects that a plan covers for one application.
type CoveredApplication struct {
	// Name is the application's name.
	// +optional
	Name string `json:"name,omitempty"`
	// Resources are written as namespace/Kind/name.
	// +optional
	// +listType=atomic
	Resources []string `json:"resources,omitempty"`
	// PodLabels has the labels of the application's pods. The plan covers every object that selects them.
	// +optional
	// +listType=atomic
	PodLabels []LabelSet `json:"podLabels,omitempty"`
	// ServiceSelectors has the selectors of its Services. The plan covers every pod and workload that they select.
	// +optional
	// +listType=atomic
	ServiceSelectors []LabelSet `json:"serviceSelectors,omitempty"`
}

// PlanRollback is a rollback that was allowed although a plan forbids its writes.
type PlanRollback struct {
	// Application is the name of the application that was rolled back.
	// +optional
	Application string `json:"application,omitempty"`
	// ID identifies the rollback in that application's status.
	// +optional
	ID string `json:"id,omitempty"`
	// By is who requested the rollback.
	// +optional
	By string `json:"by,omitempty"`
	// At is when the rollback was requested.
	// +optional
	At metav1.Time `json:"at,omitzero"`
}

// Period is a stretch of time.
type Period struct {
	// From is when the period began.
	From metav1.Time `json:"from"`
	// Until is when the period ended. It is unset while the period lasts.
	// +optional
	Until *metav1.Time `json:"until,omitempty"`
}
