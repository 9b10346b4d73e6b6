package marks

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

// HelmReleaseOf returns the name of the Helm release that an object is part of.
// It returns "" if there is none, or if the annotation cannot be a release's name.
func HelmReleaseOf(obj metav1.Object) string {
	name := obj.GetAnnotations()["meta.helm.sh/release-name"]
	if len(validation.IsDNS1123Subdomain(name)) > 0 {
		return ""
	}
	return name
}
