package policy

import (
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ProbeAnnotation holds the render hash in a probe: a dry-run apply of a ClusterRole that does not exist.
// The policy with that hash objects to the probe, which shows that it is in effect.
const ProbeAnnotation = "telark.io/probe"

// ProbeName returns the name of that ClusterRole. There are sixteen, since every policy that matches a
// probe costs it an evaluation, and RBAC must list each.
func ProbeName(hash string) string { return "telark-probe-" + hash[:min(1, len(hash))] }

// Rendered is a policy and its binding. They share a name that changes whenever their specs do,
// so a replacement can take effect before the original goes.
type Rendered struct {
	Policy  *admissionv1.ValidatingAdmissionPolicy
	Binding *admissionv1.ValidatingAdmissionPolicyBinding
	Scope   Scope
}

// Denies reports whether the policy refuses what it forbids, or only warns of it.
func (r Rendered) Denies() bool {
	return slices.Contains(r.Binding.Spec.ValidationActions, admissionv1.Deny)
}

// Template returns the template that the policy was rendered from.
func (r Rendered) Template() v1alpha1.TemplateID {
	return v1alpha1.TemplateID(r.Policy.Labels[templateLabel])
}

// Includes reports whether one of the policies has the name.
func Includes(policies []Rendered, name string) bool {
	return slices.ContainsFunc(policies, func(r Rendered) bool { return r.Policy.Name == name })
}
