package apply

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// SchemaOf finds a kind in the OpenAPI document of its group and version. Everyone may read that,
// unlike the CRD.
func SchemaOf(document *spec3.OpenAPI, kind schema.GroupVersionKind) *spec.Schema {
	if document == nil || document.Components == nil {
		return nil
	}
	for _, candidate := range document.Components.Schemas {
		var kinds []metav1.GroupVersionKind
		if candidate.Extensions.GetObject("x-kubernetes-group-version-kind", &kinds) == nil && len(kinds) == 1 && kinds[0] == metav1.GroupVersionKind(kind) {
			return candidate
		}
	}
	return nil
}

// conform does to a custom object what the server does before admission.
func conform(obj *unstructured.Unstructured, s *spec.Schema) error {
	if obj == nil {
		return nil
	}
	fill(obj.Object, s)
	var metadata metav1.ObjectMeta
	content, _ := obj.Object["metadata"].(map[string]any)
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, &metadata)
	if err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	obj.Object["metadata"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&metadata)
	return err
}

// fill drops the nulls that a schema does not allow, and sets its defaults.
func fill(node any, s *spec.Schema) {
	if s == nil {
		return
	}
	switch node := node.(type) {
	case []any:
		for i := 0; i < len(node) && s.Items != nil; i++ {
			fill(node[i], s.Items.Schema)
		}
	case map[string]any:
		for name, property := range s.Properties {
			fillField(node, name, &property)
		}
		if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
			for name := range node {
				fillField(node, name, s.AdditionalProperties.Schema)
			}
		}
	}
}

func fillField(node map[string]any, name string, s *spec.Schema) {
	if value, present := node[name]; value == nil && (!present || !s.Nullable) {
		// The round trip makes a copy in which whole numbers are integers.
		if encoded, err := json.Marshal(s.Default); err != nil || kubejson.Unmarshal(encoded, &value) != nil || value == nil {
			delete(node, name)
			return
		}
		node[name] = value
	}
	fill(node[name], s)
}
