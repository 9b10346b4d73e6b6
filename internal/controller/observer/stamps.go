package observer

import (
	"maps"
	"slices"
	"strings"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
)

var stamps = []string{inventory.ModifiedByAnnotation, inventory.ModifiedAtAnnotation, inventory.ModifiedOperationAnnotation}

func stampsFor(request *admissionv1.AdmissionRequest, at time.Time) map[string]string {
	return map[string]string{
		inventory.ModifiedByAnnotation:        change.Clip(request.UserInfo.Username),
		inventory.ModifiedAtAnnotation:        at.Format(time.RFC3339),
		inventory.ModifiedOperationAnnotation: string(request.Operation),
	}
}

func annotationsOf(obj runtime.Object) map[string]string {
	if obj == nil {
		return nil
	}
	return obj.(metav1.Object).GetAnnotations()
}

// stamp returns the patch that gives a workload the wanted stamps. They go on the workload and not
// on its pods, so they cause no rollout. For a write that changes nothing else, the wanted stamps are the old
// ones. A replace then cannot drop them, and a user cannot forge them.
func (w write) stamp(wanted map[string]string) []jsonpatch.Operation {
	if !w.kind.Workload || w.SubResource != "" || w.after == nil {
		return nil
	}
	return restamp(annotationsOf(w.after), wanted)
}

func restamp(sent, wanted map[string]string) (patches []jsonpatch.Operation) {
	if !hasRoom(sent, wanted) {
		wanted = nil
	}
	for _, key := range stamps {
		path := "/metadata/annotations/" + strings.ReplaceAll(key, "/", "~1")
		switch {
		case sent[key] == wanted[key]:
		case wanted[key] == "":
			patches = append(patches, jsonpatch.NewOperation("remove", path, nil))
		default:
			patches = append(patches, jsonpatch.NewOperation("add", path, wanted[key]))
		}
	}
	if len(patches) > 0 && len(sent) == 0 {
		patches = slices.Insert(patches, 0, jsonpatch.NewOperation("add", "/metadata/annotations", struct{}{}))
	}
	return patches
}

// hasRoom reports whether the stamps fit beside the annotations. If not, Kubernetes would refuse the stamped write.
func hasRoom(annotations, wanted map[string]string) bool {
	stamped := map[string]string{}
	maps.Copy(stamped, annotations)
	for _, key := range stamps {
		stamped[key] = wanted[key]
	}
	return validation.ValidateAnnotationsSize(stamped) == nil
}
