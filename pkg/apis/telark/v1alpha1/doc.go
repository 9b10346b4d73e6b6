// Package v1alpha1 declares Telark's resources as its CRDs store them.
//
// Anyone with the right may read this version, but only Telark writes it: clients write v1beta1,
// which has the same fields.
//
// A spec is stored as it was written, so that GitOps tools see no drift. That is why its times are
// strings, its optional numbers and booleans are pointers, and its lists keep [] apart from absent.
//
// +groupName=telark.io
// +kubebuilder:object:generate=true
// +k8s:openapi-gen=true
// +k8s:openapi-model-package=io.telark.v1alpha1
package v1alpha1
