package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// anyNamespace is a placeholder for the release namespace. The kubelet expands it in a container's arguments.
// The controllers expand it in the objects that they apply.
const anyNamespace = "$(POD_NAMESPACE)"

type object = *unstructured.Unstructured

// render returns the objects of both charts, for any namespace.
func (o options) render() ([]object, error) {
	const standIn = "namespace-of-the-release"
	var all []byte
	for _, chart := range []string{"telark-crds", "telark"} {
		args := []string{"template", "telark", filepath.Join(root, "charts", chart), "--namespace", standIn}
		if chart == "telark" && o.values != "" {
			args = append(args, "--values", o.values)
		}
		if chart == "telark" && o.registry != "" {
			args = append(args, "--set-string", "image.registry="+o.registry)
		}
		cmd := exec.Command(o.helm, args...)
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		if err != nil {
			return nil, fmt.Errorf("rendering the chart %s: %w", chart, err)
		}
		all = append(all, out...)
	}
	objects, err := decode(bytes.ReplaceAll(all, []byte(standIn), []byte(anyNamespace)))
	for _, o := range objects {
		unstructured.RemoveNestedField(o.Object, "metadata", "labels", "app.kubernetes.io/managed-by")
		unstructured.RemoveNestedField(o.Object, "metadata", "annotations", "helm.sh/resource-policy")
	}
	return objects, err
}

// decode reads a stream of YAML documents.
func decode(stream []byte) (objects []object, err error) {
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(stream)); ; {
		var o object
		switch err := decoder.Decode(&o); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case o != nil:
			objects = append(objects, o)
		}
	}
}

func typed[T any](o object) (*T, error) {
	out := new(T)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(o.Object, out, true); err != nil {
		return nil, fmt.Errorf("the %s %s: %w", o.GetKind(), o.GetName(), err)
	}
	return out, nil
}

// authored converts a typed object to unstructured, and removes its empty status.
func authored(value any) (object, error) {
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	o := &unstructured.Unstructured{}
	err = o.UnmarshalJSON(encoded)
	delete(o.Object, "status")
	return o, err
}

func find(objects []object, kind, name string) object {
	if i := slices.IndexFunc(objects, func(o object) bool { return o.GetKind() == kind && o.GetName() == name }); i >= 0 {
		return objects[i]
	}
	return nil
}
