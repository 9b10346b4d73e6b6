// Package v1beta1 declares the API that Telark's aggregated server serves, and that clients write.
//
// Each stored kind is defined as the v1alpha1 type of the same name, so a Go conversion turns one into the other.
// The kinds of the subresources exist only here.
//
// +groupName=telark.io
// +kubebuilder:object:generate=true
// +k8s:openapi-gen=true
// +k8s:openapi-model-package=io.telark.v1beta1
package v1beta1
