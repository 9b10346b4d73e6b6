package apply

import (
	"maps"
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

// Changes reports whether applying changes the object. It ignores the status and bookkeeping annotations.
func (r Result) Changes() bool {
	return r.Before == nil || !reflect.DeepEqual(substance(r.Before), substance(r.After))
}

func substance(obj *unstructured.Unstructured) []any {
	content, annotations := maps.Clone(obj.Object), map[string]string{}
	delete(content, "metadata")
	delete(content, "status")
	maps.Copy(annotations, obj.GetAnnotations())
	for _, key := range inventory.Bookkeeping {
		delete(annotations, key)
	}
	return []any{content, annotations, obj.GetLabels(), obj.GetOwnerReferences(), obj.GetFinalizers()}
}
