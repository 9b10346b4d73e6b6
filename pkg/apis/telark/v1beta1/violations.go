package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ViolationList is the subresource protectionplans/violations.
//
// +kubebuilder:object:root=true
type ViolationList struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ListMeta `json:"metadata,omitzero"`

	// Items lists the violations of all the plan's windows, the latest last.
	Items []Violation `json:"items"`
	// Dropped counts the rows that there was no room for.
	// +optional
	Dropped int64 `json:"dropped,omitempty"`
}

// Violation is a row of a ViolationList. Its name is the plan's.
//
// +kubebuilder:object:root=true
type Violation struct {
	metav1.TypeMeta `json:",inline"`
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	Attempt `json:",inline"`
}

// Attempt is a write that a plan forbids, however often it was tried.
type Attempt struct {
	// User is who tried it.
	User string `json:"user"`
	// Operation is CREATE, UPDATE or DELETE, or APPLY where a GitOps tool does not say which.
	Operation string `json:"operation"`
	// Object is what they wrote. A name that was yet to be generated ends in *.
	Object v1alpha1.ResourceRef `json:"object"`
	// Subresource is the part of the object that they wrote, such as scale.
	// +optional
	Subresource string `json:"subresource,omitempty"`
	// Source is the GitOps object that reported the refusal, where the write was its dry-run.
	// +optional
	Source string `json:"source,omitempty"`
	// Rule is the first of the plan's templates that forbids it.
	Rule v1alpha1.TemplateID `json:"rule"`
	// Outcome is what the plan did with it.
	Outcome Outcome `json:"outcome"`
	// Exception is the id of the exception that let it through.
	// +optional
	Exception string `json:"exception,omitempty"`
	// Count is how often it was tried.
	Count int64 `json:"count"`
	// FirstAt is when it was first tried.
	FirstAt metav1.Time `json:"firstAt"`
	// LastAt is when it was last tried.
	LastAt metav1.Time `json:"lastAt"`
}

// Outcome is what a plan did with a write that it forbids.
//
// +enum
type Outcome string

// The values of Outcome.
const (
	OutcomeRefused  Outcome = "refused"
	OutcomeAudited  Outcome = "audited"
	OutcomeExcepted Outcome = "excepted"
)
