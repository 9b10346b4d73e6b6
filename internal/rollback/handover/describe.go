package handover

import (
	"encoding/base64"
	"maps"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/telark/apiserver/internal/inventory"
)

// Describe returns the file that would deploy an object as it is now. It has the fields that the object's deployer
// owns, and those that an earlier file has. That file may be nil.
func Describe(obj *unstructured.Unstructured, earlier map[string]any, autoscaled bool) *unstructured.Unstructured {
	current := ownersOf(obj.GetManagedFields())
	name := current.deployer().name
	return describe(obj, earlier, current.of(applier(name)).Union(current.of(updater(name))), autoscaled)
}

func describe(obj *unstructured.Unstructured, earlier map[string]any, listed *fieldpath.Set, autoscaled bool) *unstructured.Unstructured {
	// One replica may be a default. Listed, it would have the next apply undo whatever scaling happens meanwhile.
	if count, _, _ := unstructured.NestedInt64(obj.Object, "spec", "replicas"); autoscaled || count == 1 {
		listed = listed.Difference(replicas)
	}
	source := obj.DeepCopy()
	delete(source.Object, "status")
	delete(source.Object, "metadata")
	annotations := obj.GetAnnotations()
	delete(annotations, corev1.LastAppliedConfigAnnotation)
	source.SetAnnotations(annotations)
	source.SetLabels(obj.GetLabels())
	source.SetFinalizers(obj.GetFinalizers())

	shape := ownersOf(obj.GetManagedFields()).union(ofObject).Union(listed)
	file := &unstructured.Unstructured{Object: selection{shape, listed, earlier}.fields(source.Object)}
	if obj.GetKind() == inventory.Secret {
		describeSecret(file, source, earlier)
	}
	file.SetGroupVersionKind(obj.GroupVersionKind())
	file.SetNamespace(obj.GetNamespace())
	file.SetName(obj.GetName())
	return file
}

// describeSecret adds the keys that the earlier file has in stringData, which Kubernetes stores in data.
func describeSecret(file, secret *unstructured.Unstructured, earlier map[string]any) {
	stored, _ := secret.Object["data"].(map[string]any)
	written, _ := earlier["stringData"].(map[string]any)
	selected, _ := file.Object["data"].(map[string]any)
	data := map[string]any{}
	maps.Copy(data, selected)
	for key := range written {
		if value, found := stored[key]; found {
			data[key] = value
		}
	}
	if len(data) == 0 {
		return
	}
	file.Object["data"] = data
	if len(data) == len(stored) || earlier["data"] != nil {
		return
	}
	// Were data listed, a file with only stringData would remove all of it, and others' keys with it.
	text := map[string]any{}
	for key, value := range data {
		encoded, _ := value.(string)
		plain, err := base64.StdEncoding.DecodeString(encoded)
		if err != nil || !utf8.Valid(plain) {
			return // It cannot have come from stringData.
		}
		text[key] = string(plain)
	}
	delete(file.Object, "data")
	file.Object["stringData"] = text
}
