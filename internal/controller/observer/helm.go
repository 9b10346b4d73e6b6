package observer

import (
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/gitops/marks"
)

// releaseLosing returns the Helm release whose object a request deletes, if any.
func releaseLosing(request *admissionv1.AdmissionRequest, subject metav1.Object) string {
	if request.Operation != admissionv1.Delete {
		return ""
	}
	return marks.HelmReleaseOf(subject)
}
