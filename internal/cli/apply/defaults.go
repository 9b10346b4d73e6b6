package apply

import (
	"reflect"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// defaulted sets the server's defaults again. A patch can remove them, because it replaces most lists completely.
// Kubernetes' own defaulting functions are in a module that cannot be imported.
func defaulted(obj runtime.Object) (*unstructured.Unstructured, error) {
	visit(reflect.ValueOf(obj), func(part any) {
		podDefaults(part)
		volumeDefaults(part)
		workloadDefaults(part)
		autoscalerDefaults(part)
		networkDefaults(part)
		configDefaults(part)
	})
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	return &unstructured.Unstructured{Object: content}, err
}

// visit calls f with a pointer to each struct and map in a value, parents first.
func visit(value reflect.Value, f func(any)) {
	switch value.Kind() {
	case reflect.Pointer:
		visit(value.Elem(), f)
	case reflect.Slice:
		for i := range value.Len() {
			visit(value.Index(i), f)
		}
	case reflect.Map:
		f(value.Addr().Interface())
	case reflect.Struct:
		f(value.Addr().Interface())
		for i := range value.NumField() {
			if value.Field(i).CanSet() {
				visit(value.Field(i), f)
			}
		}
	}
}

func or[T comparable](field *T, fallback T) {
	var zero T
	if *field == zero {
		*field = fallback
	}
}

func orNew[T any](field **T, fallback T) { or(field, &fallback) }
