package validation

import (
	"maps"
	"slices"
	"strings"
	"sync"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

// PruneUnknown removes the fields of a decoded manifest that the schema does not know.
// It returns an error for each, which lists the valid fields at that place.
func (s *Schema) PruneUnknown(manifest map[string]any) field.ErrorList {
	known := *s.structure
	known.Properties = maps.Clone(known.Properties)
	// Object metadata has its own decoder, and a client's status is ignored.
	for _, name := range []string{"metadata", "status"} {
		if _, ok := known.Properties[name]; ok {
			known.Properties[name] = structuralschema.Structural{}
		}
	}
	return prune(nil, manifest, &known)
}

func prune(path *field.Path, node any, schema *structuralschema.Structural) field.ErrorList {
	var errs field.ErrorList
	switch value := node.(type) {
	case []any:
		for i := 0; i < len(value) && schema.Items != nil; i++ {
			errs = append(errs, prune(path.Index(i), value[i], schema.Items)...)
		}
	case map[string]any:
		if len(schema.Properties) == 0 {
			return nil
		}
		detail := sync.OnceValue(func() string {
			return "unknown field; the valid fields are " + quoted(slices.Sorted(maps.Keys(schema.Properties)))
		})
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if property, ok := schema.Properties[name]; ok {
				errs = append(errs, prune(path.Child(name), value[name], &property)...)
				continue
			}
			// A patch may contain directives such as $patch. It may also set an unknown field to null to remove it.
			if strings.HasPrefix(name, "$") || value[name] == nil {
				continue
			}
			delete(value, name)
			errs = append(errs, field.Forbidden(path.Child(name), detail()))
		}
	}
	return errs
}
