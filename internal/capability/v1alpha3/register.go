// Package v1alpha3 declares the kinds of naftiko.io.
//
// +groupName=naftiko.io
// +kubebuilder:object:generate=true
package v1alpha3

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the CRDs.
var GroupVersion = schema.GroupVersion{Group: "naftiko.io", Version: "v1alpha3"}

const (
	// CapabilityLabel is on every object that the operator creates for a Capability.
	// Its value is that Capability's name.
	CapabilityLabel = "naftiko.io/capability"
	// TierLabel names a CapabilityClass.
	TierLabel = "naftiko.io/tier"
)

// AddToScheme registers the kinds of this version.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Capability{}, &CapabilityList{}, &CapabilityClass{}, &CapabilityClassList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
