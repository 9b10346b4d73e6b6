// Package v1alpha1 declares Telark's resources as its CRDs store them.
//
// RBAC may allow anyone to read this version, but only Telark writes it.
// Clients write v1beta1, which has the same fields.
//
// A spec is stored exactly as it was written, so that GitOps tools see no drift. For that reason its times are strings,
// and its optional numbers and booleans are pointers. An empty list also stays distinct from an absent one.
//
// +groupName=telark.io
// +kubebuilder:object:generate=true
// +k8s:openapi-gen=true
// +k8s:openapi-model-package=io.telark.v1alpha1
package v1alpha1
