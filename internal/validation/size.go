package validation

import (
	"encoding/json"
	"maps"
	"slices"

	structuralschema "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/platform/safetext"
)

// MaxErrors is how many errors are reported for one object.
const MaxErrors = 100

// Brief returns the first errors, without long values, and says where it stopped.
// Kubernetes builds a message from them in a time that grows with the square of their number.
func Brief(errs field.ErrorList) field.ErrorList {
	const maxValue, maxDetail = 1024, 8192
	brief := slices.Clone(errs[:min(len(errs), MaxErrors)])
	for i, e := range brief {
		short := *e
		short.Field = safetext.Clip(e.Field, maxValue)
		short.Detail = safetext.Clip(e.Detail, maxDetail)
		if encoded, _ := json.Marshal(e.BadValue); len(encoded) > maxValue {
			short.BadValue = field.OmitValueType{}
		}
		brief[i] = &short
	}
	if omitted := errs[len(brief):]; len(omitted) > 0 {
		brief = append(brief, &field.Error{
			Type: field.ErrorTypeTooMany, Field: safetext.Clip(omitted[0].Field, maxValue), BadValue: field.OmitValueType{},
			Detail: "the errors from here on are not shown",
		})
	}
	return brief
}

// Oversized returns the lists and texts that are far over their limits. Check nothing else if there are any, because
// some rules compare each entry with every other. One that is a little over is reported with the other errors.
func (s *Schema) Oversized(obj runtime.Object) field.ErrorList {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	return oversized(field.NewPath("spec"), content["spec"], new(s.structure.Properties["spec"]))
}

func oversized(path *field.Path, node any, schema *structuralschema.Structural) (errs field.ErrorList) {
	const spareEntries, spareCharacters = 100, 1000
	limits := schema.ValueValidation
	if limits == nil {
		limits = &structuralschema.ValueValidation{}
	}
	switch value := node.(type) {
	case string:
		if limits.MaxLength != nil && int64(len([]rune(value))) > *limits.MaxLength+spareCharacters {
			return field.ErrorList{field.TooLongCharacters(path, value, int(*limits.MaxLength))}
		}
	case []any:
		if limits.MaxItems != nil && int64(len(value)) > *limits.MaxItems+spareEntries {
			return field.ErrorList{field.TooMany(path, len(value), int(*limits.MaxItems))}
		}
		for i := 0; i < len(value) && schema.Items != nil; i++ {
			errs = append(errs, oversized(path.Index(i), value[i], schema.Items)...)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			errs = append(errs, oversized(path.Child(name), value[name], new(schema.Properties[name]))...)
		}
	}
	return errs
}

// MetadataSize refuses metadata that grows so large that the object would have no room for its status.
// Kubernetes limits only the annotations, and those before they are escaped. For a create, old is empty.
func MetadataSize(obj, old metav1.Object) field.ErrorList {
	const limit = 320 << 10
	size := func(o metav1.Object) int {
		encoded, _ := json.Marshal([]any{o.GetLabels(), o.GetAnnotations(), o.GetFinalizers(), o.GetOwnerReferences()}) // Plain data always encodes.
		return len(encoded)
	}
	if now := size(obj); now > limit && now > size(old) {
		return field.ErrorList{field.TooLong(field.NewPath("metadata"), "", limit)}
	}
	return nil
}
