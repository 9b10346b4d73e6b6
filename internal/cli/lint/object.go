package lint

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/storage/names"
	kubejson "sigs.k8s.io/json"

	"github.com/telark/apiserver/internal/cli/manifest"
	"github.com/telark/apiserver/internal/validation"
)

// maxFindings is the number of errors after which no further document is checked.
const maxFindings = 1000

type object[T any] interface {
	*T
	runtime.Object
	metav1.Object
}

// checkAll defaults and validates the documents of one kind, in the same steps as the API server.
func checkAll[T any, P object[T]](ctx context.Context, l *linter, documents []manifest.Document, plural string, rules func(manifest.Document, P) field.ErrorList) error {
	if len(documents) == 0 {
		return nil
	}
	schema, err := validation.LoadSchema(plural)
	if err != nil {
		return err
	}
	for _, d := range documents {
		if len(l.Errors) >= maxFindings {
			l.refuse(d, "", fmt.Sprintf("is not checked, nor is any later %s, because of too many errors", d.Object.GetKind()))
			break
		}
		for _, duplicate := range d.Duplicates() {
			l.Errors = append(l.Errors, Finding{
				Position: manifest.Position{File: d.Position.File, Line: duplicate.Line}, Field: duplicate.Field,
				Message: fmt.Sprintf("is given twice, first on line %d", duplicate.FirstLine),
			})
		}
		content, obj := d.Object.DeepCopy().Object, P(new(T))
		mistyped := removeMistyped(content, schema)
		unknown := schema.PruneUnknown(content)
		undecoded, err := decode(content, obj)
		errs := slices.Concat(unknown, undecoded)
		if err != nil {
			l.refuse(d, "", err.Error())
		} else if oversized := append(validation.MetadataSize(obj, P(new(T))), schema.Oversized(obj)...); len(oversized) > 0 {
			errs = append(errs, oversized...)
		} else {
			if err := schema.Default(obj); err != nil {
				return err
			}
			errs = schema.Validate(ctx, obj, slices.Concat(errs, l.metadata(d, obj), rules(d, obj)))
		}
		// Do not report a value as missing if removeMistyped removed it.
		removed := sets.New[string]()
		for _, e := range mistyped {
			removed.Insert(e.Field)
		}
		errs = slices.DeleteFunc(errs, func(e *field.Error) bool { return within(e.Field, removed) })
		for _, e := range validation.Brief(append(mistyped, errs...)) {
			l.refuse(d, e.Field, e.ErrorBody())
		}
	}
	return nil
}

// within reports whether a path is one of the parents, or below one. It takes linear time, since a field that has
// fields of its own has a short path.
func within(path string, parents sets.Set[string]) bool {
	const maxParent = 256
	for i, c := range path[:min(len(path), maxParent)] {
		if (c == '.' || c == '[') && parents.Has(path[:i]) {
			return true
		}
	}
	return parents.Has(path)
}

// decode also finds the unknown fields of the parts that have no schema, such as metadata.
func decode(content map[string]any, into runtime.Object) (field.ErrorList, error) {
	encoded, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	strict, err := kubejson.UnmarshalStrict(encoded, into, kubejson.DisallowUnknownFields)
	var errs field.ErrorList
	for _, e := range strict {
		if unknown, ok := errors.AsType[kubejson.FieldError](e); ok {
			errs = append(errs, field.Forbidden(field.NewPath(unknown.FieldPath()), "unknown field"))
		}
	}
	return errs, err
}

func (l *linter) metadata(d manifest.Document, obj metav1.Object) field.ErrorList {
	var errs field.ErrorList
	path, key := field.NewPath("metadata"), d.Object.GetKind()+"/"+obj.GetName()
	if first, taken := l.named[key]; taken {
		errs = append(errs, field.Invalid(path.Child("name"), obj.GetName(), fmt.Sprintf("the %s at %s has this name too, and one would replace the other", d.Object.GetKind(), first)))
	} else if obj.GetName() != "" {
		l.named[key] = d.Position
	} else if obj.GetGenerateName() != "" {
		obj.SetName(names.SimpleNameGenerator.GenerateName(obj.GetGenerateName()))
	}
	if obj.SetNamespace(cmp.Or(obj.GetNamespace(), l.cluster.ReleaseNamespace)); obj.GetNamespace() != l.cluster.ReleaseNamespace {
		errs = append(errs, field.Invalid(path.Child("namespace"), obj.GetNamespace(),
			fmt.Sprintf("Telark's objects live in the namespace %q; if it is installed in another, name that with -n", l.cluster.ReleaseNamespace)))
	}
	return append(errs, metavalidation.ValidateObjectMetaAccessor(obj, true, metavalidation.NameIsDNSSubdomain, path)...)
}
