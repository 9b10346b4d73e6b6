package lint

import (
	"fmt"
	"maps"
	"math"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/validation"
)

type props = apiextensionsv1.JSONSchemaProps

var (
	text  = props{Type: "string"}
	texts = props{Type: "object", AdditionalProperties: &apiextensionsv1.JSONSchemaPropsOrBool{Schema: &text}}
	// A CRD's schema does not describe the fields of metadata.
	metadata = props{Type: "object", Properties: map[string]props{"name": text, "namespace": text, "labels": texts, "annotations": texts}}

	typeNames = map[string]string{
		"string": "text", "integer": "a whole number", "number": "a number", "boolean": "true or false", "array": "a list", "object": "a mapping",
	}
)

// removeMistyped removes and reports the values that have the wrong type.
// The decoder would stop at them, and the rest of the document could not be checked.
func removeMistyped(content map[string]any, schema *validation.Schema) field.ErrorList {
	root := *schema.CRD.Spec.Versions[0].Schema.OpenAPIV3Schema
	root.Properties = maps.Clone(root.Properties)
	root.Properties["metadata"] = metadata
	_, errs := welltyped(nil, content, &root)
	return errs
}

func welltyped(path *field.Path, node any, schema *props) (any, field.ErrorList) {
	if node == nil || schema == nil || schema.Type == "" {
		return node, nil
	}
	if got := typeOf(node); got != schema.Type && (got != "integer" || schema.Type != "number") {
		detail := fmt.Sprintf("must be %s, not %s", typeNames[schema.Type], typeNames[got])
		if schema.Type == "string" && got != "array" && got != "object" {
			detail += "; put it in quotes"
		}
		return nil, field.ErrorList{field.TypeInvalid(path, field.OmitValueType{}, detail)}
	}
	var errs, found field.ErrorList
	switch value := node.(type) {
	case int64:
		if schema.Format == "int32" && (value < math.MinInt32 || value > math.MaxInt32) {
			return nil, field.ErrorList{field.Invalid(path, value, "is out of range")}
		}
	case []any:
		for i := 0; i < len(value) && schema.Items != nil; i++ {
			value[i], found = welltyped(path.Index(i), value[i], schema.Items.Schema)
			errs = append(errs, found...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			property := new(schema.Properties[name])
			if schema.AdditionalProperties != nil {
				property = schema.AdditionalProperties.Schema
			}
			value[name], found = welltyped(path.Child(name), value[name], property)
			errs = append(errs, found...)
		}
	}
	return node, errs
}

func typeOf(value any) string {
	switch value.(type) {
	case string:
		return "string"
	case int64:
		return "integer"
	case float64:
		return "number"
	case bool:
		return "boolean"
	case []any:
		return "array"
	default:
		return "object"
	}
}
