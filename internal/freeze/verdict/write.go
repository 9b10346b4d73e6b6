package verdict

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Write describes the write that turns before into after. Either is nil for a create or a delete.
func Write(kind inventory.Kind, ref v1alpha1.ResourceRef, before, after runtime.Object, by user.Info) admission.Attributes {
	operation := admission.Update
	switch {
	case before == nil:
		operation = admission.Create
	case after == nil:
		operation = admission.Delete
	}
	return admission.NewAttributesRecord(after, before, kind.GroupVersionKind(), ref.Namespace, ref.Name,
		kind.GroupVersionResource, "", operation, nil, false, by)
}
