package inventory

import (
	"encoding/json"
	"reflect"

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

// message is an object of a built-in kind.
type message interface {
	runtime.Object
	Marshal() ([]byte, error)
	Unmarshal([]byte) error
}

// asStored returns a copy of an object that has been through protobuf, as all do on their way to etcd and to the
// informers. JSON keeps more: an empty list as opposed to none, and the kind of a StatefulSet's claim template.
func asStored(obj runtime.Object) (runtime.Object, error) {
	sent, typed := obj.(message)
	if !typed {
		return obj.DeepCopyObject(), nil
	}
	encoded, err := sent.Marshal()
	if err != nil {
		return nil, err
	}
	stored := reflect.New(reflect.TypeOf(sent).Elem()).Interface().(message)
	return stored, stored.Unmarshal(encoded)
}
