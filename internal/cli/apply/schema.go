package apply

import (
	"encoding/json"
	"fmt"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/kube-openapi/pkg/spec3"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// SchemaOf finds a kind's schema in the OpenAPI document of its group and version.
// Every user may read that document, but not every user may read the CRD.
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

// conform prunes nulls, sets defaults and normalizes the metadata of a custom resource, as
// kube-apiserver does before admission.
func conform(obj *unstructured.Unstructured, s *structuralschema.Structural) error {
	if obj == nil {
		return nil
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(obj.Object, s)
	defaulting.Default(obj.Object, s)
	var metadata metav1.ObjectMeta
	content, _ := obj.Object["metadata"].(map[string]any)
	err := runtime.DefaultUnstructuredConverter.FromUnstructured(content, &metadata)
	if err != nil {
		return fmt.Errorf("metadata: %w", err)
	}
	obj.Object["metadata"], err = runtime.DefaultUnstructuredConverter.ToUnstructured(&metadata)
	return err
}

// structural copies the parts of a schema that defaulting reads. NewStructural would refuse the
// $ref that a published schema has for metadata.
func structural(published *spec.Schema) *structuralschema.Structural {
	if published == nil {
		return nil
	}
	s := &structuralschema.Structural{Properties: map[string]structuralschema.Structural{}}
	s.Nullable = published.Nullable
	s.Default.Object = withIntegers(published.Default)
	for name, property := range published.Properties {
		s.Properties[name] = *structural(&property)
	}
	if published.Items != nil {
		s.Items = structural(published.Items.Schema)
	}
	if published.AdditionalProperties != nil {
		s.AdditionalProperties = &structuralschema.StructuralOrBool{Structural: structural(published.AdditionalProperties.Schema)}
	}
	return s
}

// withIntegers returns a copy in which whole numbers are int64, as they are in an object.
// The OpenAPI client decodes every number as float64.
func withIntegers(value any) (converted any) {
	encoded, err := json.Marshal(value)
	if err != nil || kubejson.Unmarshal(encoded, &converted) != nil {
		return value
	}
	return converted
}
