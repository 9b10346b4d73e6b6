package validation

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/freeze/category"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Categories refuses a list that changes a built-in category, or in which one id or name could refer to two categories.
func Categories(items []v1alpha1.CategoryItem) field.ErrorList {
	var errs field.ErrorList
	builtIn := category.BuiltIn()
	// Derive each id once, and not for each pair.
	identified := slices.Clone(items)
	for i := range identified {
		identified[i].ID = category.IDOf(items[i])
	}
	for i, item := range items {
		path := field.NewPath("spec", "categories").Index(i)
		clashes := func(other v1alpha1.CategoryItem) bool { return ambiguous(identified[i], other) }
		switch twin := slices.IndexFunc(builtIn, clashes); {
		case twin >= 0 && !restates(item, builtIn[twin]):
			errs = append(errs, field.Forbidden(path, fmt.Sprintf("would change the built-in category %s (%s, in %s); leave it out or list it as it is",
				builtIn[twin].Name, builtIn[twin].ID, builtIn[twin].Scope)))
		case twin < 0 && item.Type == v1alpha1.OriginBuiltIn:
			errs = append(errs, field.NotSupported(path.Child("type"), item.Type, []v1alpha1.Origin{v1alpha1.OriginCustom}))
		case slices.ContainsFunc(identified[:i], clashes):
			errs = append(errs, field.Invalid(path.Child("name"), item.Name,
				fmt.Sprintf("an earlier category has the id %s, or this name in the same scope", category.IDOf(item))))
		}
	}
	return errs
}

func ambiguous(a, b v1alpha1.CategoryItem) bool {
	same := func(x, y string) bool { return x != "" && strings.EqualFold(x, y) }
	return same(a.ID, b.ID) || a.Scope == b.Scope && (same(a.Name, b.Name) || same(a.Name, b.ID) || same(a.ID, b.Name))
}

func restates(item, builtIn v1alpha1.CategoryItem) bool {
	return item.Name == builtIn.Name && item.Scope == builtIn.Scope &&
		(item.ID == "" || item.ID == builtIn.ID) && item.Type != v1alpha1.OriginCustom
}
