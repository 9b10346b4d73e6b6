// Package kyverno translates rendered policies into Kyverno's ValidatingPolicies, and says which writes Kyverno's
// settings keep from them.
package kyverno

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is served since Kyverno 1.17. The types here are the part of it that Telark uses.
var GroupVersion = schema.GroupVersion{Group: "policies.kyverno.io", Version: "v1"}

// AddToScheme registers the types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &ValidatingPolicy{}, &ValidatingPolicyList{}, &PolicyException{}, &PolicyExceptionList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// ValidatingPolicy is Kyverno's cluster-scoped CEL policy. Its namespaced twin could not follow a selector, or refuse
// the deletion of a namespace.
// +kubebuilder:object:root=true
type ValidatingPolicy struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ValidatingPolicySpec `json:"spec"`
}

// ValidatingPolicySpec has every field of Kyverno's, so that an edit of any shows as tampering.
// +kubebuilder:object:generate=true
type ValidatingPolicySpec struct {
	admissionv1.ValidatingAdmissionPolicySpec `json:",inline"`

	ValidationActions    []admissionv1.ValidationAction `json:"validationActions,omitempty"`
	Evaluation           Evaluation                     `json:"evaluation"`
	Autogen              *runtime.RawExtension          `json:"autogen,omitempty"`
	WebhookConfiguration *runtime.RawExtension          `json:"webhookConfiguration,omitempty"`
}

// Evaluation says when Kyverno evaluates a policy.
type Evaluation struct {
	Mode       string `json:"mode,omitempty"`
	Admission  Switch `json:"admission"`
	Background Switch `json:"background"`
}

// Switch turns one kind of evaluation on or off.
type Switch struct {
	Enabled bool `json:"enabled"`
}

// ValidatingPolicyList is a list of ValidatingPolicies.
// +kubebuilder:object:root=true
type ValidatingPolicyList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []ValidatingPolicy `json:"items"`
}

// PolicyException lets writes past the policies that it names.
// +kubebuilder:object:root=true
type PolicyException struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec PolicyExceptionSpec `json:"spec"`
}

// PolicyExceptionSpec names those policies.
// +kubebuilder:object:generate=true
type PolicyExceptionSpec struct {
	PolicyRefs []PolicyRef `json:"policyRefs"`
}

// PolicyRef names a policy.
type PolicyRef struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// PolicyExceptionList is a list of PolicyExceptions.
// +kubebuilder:object:root=true
type PolicyExceptionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []PolicyException `json:"items"`
}
