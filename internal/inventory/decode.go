package inventory

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
)

// New returns an empty object of the kind, in the form that Parse takes.
func (k Kind) New() runtime.Object {
	obj, err := scheme.Scheme.New(k.GroupVersionKind())
	if err != nil {
		obj = &unstructured.Unstructured{}
		obj.GetObjectKind().SetGroupVersionKind(k.GroupVersionKind())
	}
	return obj
}

// Decode reads an object of the kind from JSON.
func (k Kind) Decode(content []byte) (runtime.Object, error) {
	obj := k.New()
	return obj, json.Unmarshal(content, obj)
}

// Convert returns an object of the kind in the form that Parse takes.
func (k Kind) Convert(content *unstructured.Unstructured) (runtime.Object, error) {
	obj := k.New()
	if _, untyped := obj.(*unstructured.Unstructured); untyped {
		return content.DeepCopy(), nil
	}
	return obj, runtime.DefaultUnstructuredConverter.FromUnstructured(content.Object, obj)
}
