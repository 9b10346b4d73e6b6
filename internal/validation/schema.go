// Package validation reports all errors in an object at once, and needs no cluster. Limits, enums and defaults come
// from the generated CRDs. This package adds the rules that a schema cannot express, or cannot explain well.
package validation

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	schemavalidation "k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/artifacts"
)

// Schema is the CRD of one kind.
type Schema struct {
	CRD *apiextensionsv1.CustomResourceDefinition

	structure *structuralschema.Structural
	values    schemavalidation.SchemaValidator
	rules     *cel.Validator
}

// LoadSchema returns the schema of the kind with the given plural.
func LoadSchema(plural string) (*Schema, error) {
	content, err := fs.ReadFile(artifacts.CRDs, "crds/telark.io_"+plural+".yaml")
	if err != nil {
		return nil, err
	}
	s := &Schema{}
	if err := yaml.Unmarshal(content, &s.CRD); err != nil {
		return nil, fmt.Errorf("reading the CRD of %s: %w", plural, err)
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(s.CRD.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, err
	}
	if s.structure, err = structuralschema.NewStructural(&props); err != nil {
		return nil, err
	}
	s.rules = cel.NewValidator(s.structure, true, celconfig.PerCallLimit)
	s.values, _, err = schemavalidation.NewSchemaValidator(&props)
	return s, err
}

// Default sets the schema's defaults on obj.
func (s *Schema) Default(obj runtime.Object) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return err
	}
	defaulting.Default(content, s.structure)
	return runtime.DefaultUnstructuredConverter.FromUnstructured(content, obj)
}

// Validate checks obj against the schema, ignoring its status, and appends the errors to found.
// It skips a field that already has an error in found, because that error explains more.
func (s *Schema) Validate(ctx context.Context, obj runtime.Object, found field.ErrorList) field.ErrorList {
	// No more would be shown, and the validator compares each of its errors with all the others.
	if len(found) > MaxErrors {
		return found
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return append(found, field.InternalError(nil, err))
	}
	delete(content, "status")

	invalid := schemavalidation.ValidateCustomResource(nil, content, s.values)
	// The validator walks maps, so its order differs from run to run.
	slices.SortStableFunc(invalid, func(a, b *field.Error) int { return strings.Compare(a.Field, b.Field) })
	broken, _ := s.rules.Validate(ctx, nil, s.structure, content, nil, celconfig.RuntimeCELCostBudget)
	reported := map[string]bool{}
	for _, e := range found {
		reported[e.Field] = true
	}
	for _, e := range append(invalid, broken...) {
		s.explain(e)
		// A CEL rule fails to evaluate on a missing or malformed value. An earlier error already reports that value.
		ruleFailed := len(found) > 0 && strings.Contains(e.Detail, "evaluating rule")
		if !reported[e.Field] && !ruleFailed {
			reported[e.Field] = true
			found = append(found, e)
		}
	}
	return found
}

func (s *Schema) explain(e *field.Error) {
	// The only CEL rules at the root of the schemas check the name. Report their errors on metadata.name.
	if rest, ok := strings.CutPrefix(e.Detail, "metadata.name "); ok {
		e.Field, e.Detail, e.BadValue = "metadata.name", rest, field.OmitValueType{}
	}
	e.Detail = strings.TrimPrefix(e.Detail, e.Field+" in body ")
	if e.Type == field.ErrorTypeRequired && e.Detail == "" {
		if values := s.enumAt(e.Field); len(values) > 0 {
			e.Detail = "supported values: " + quoted(values)
		}
	}
}

func (s *Schema) enumAt(path string) []string {
	node := s.structure
	for step := range strings.SplitSeq(path, ".") {
		name, _, indexed := strings.Cut(step, "[")
		if node = new(node.Properties[name]); indexed && node.Items != nil {
			node = node.Items
		}
	}
	if node.ValueValidation == nil {
		return nil
	}
	var values []string
	for _, value := range node.ValueValidation.Enum {
		values = append(values, fmt.Sprint(value.Object))
	}
	return values
}

func quoted(values []string) string { return `"` + strings.Join(values, `", "`) + `"` }
