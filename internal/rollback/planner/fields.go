package planner

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// at returns a field of a manifest, not a copy. It returns nil if the manifest or the field is absent.
func at(manifest *unstructured.Unstructured, path ...string) any {
	if manifest == nil {
		return nil
	}
	value, _, _ := unstructured.NestedFieldNoCopy(manifest.Object, path...)
	return value
}

func text(manifest *unstructured.Unstructured, path ...string) string {
	value, _ := at(manifest, path...).(string)
	return value
}

func number(manifest *unstructured.Unstructured, path ...string) int64 {
	value, _ := at(manifest, path...).(int64)
	return value
}

// items returns the objects in a list. Changing one changes the list.
func items(list any) []map[string]any {
	var objects []map[string]any
	all, _ := list.([]any)
	for _, item := range all {
		if object, ok := item.(map[string]any); ok {
			objects = append(objects, object)
		}
	}
	return objects
}

func (s *Step) differs(path ...string) bool {
	return !reflect.DeepEqual(at(s.Current, path...), at(s.Target, path...))
}

// keep gives a field of the target its live value, or none. It reports whether that changed the target.
func (s *Step) keep(path ...string) bool {
	if !s.differs(path...) {
		return false
	}
	if live := at(s.Current, path...); live != nil {
		_ = unstructured.SetNestedField(s.Target.Object, runtime.DeepCopyJSONValue(live), path...) // The parents are objects, as in the live one.
		return true
	}
	unstructured.RemoveNestedField(s.Target.Object, path...)
	// kube-apiserver stores no empty map.
	if parent, ok := at(s.Target, path[:len(path)-1]...).(map[string]any); ok && len(parent) == 0 {
		unstructured.RemoveNestedField(s.Target.Object, path[:len(path)-1]...)
	}
	return true
}
