// Package category resolves references to environments, tags and other categories.
package category

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var production = builtIn("cat-00002-0001-0001", "Production", v1alpha1.CategoryScopePlanEnvironments)

// BuiltIn returns the categories that exist whether or not the Category object lists them.
func BuiltIn() Catalog {
	return Catalog{
		builtIn("cat-00001-0001-0001", "Engineering", v1alpha1.CategoryScopeGroups),
		builtIn("cat-00001-0001-0002", "Operations", v1alpha1.CategoryScopeGroups),
		builtIn("cat-00001-0001-0003", "Quality Assurance", v1alpha1.CategoryScopeGroups),
		builtIn("cat-00001-0001-0004", "Security", v1alpha1.CategoryScopeGroups),
		builtIn("cat-00001-0001-0005", "Platform", v1alpha1.CategoryScopeRoles),
		production,
		builtIn("cat-00002-0001-0002", "Staging", v1alpha1.CategoryScopePlanEnvironments),
		builtIn("cat-00002-0001-0003", "Development", v1alpha1.CategoryScopePlanEnvironments),
		builtIn("cat-00003-0001-0001", "Compliance", v1alpha1.CategoryScopePlanTags),
		builtIn("cat-00003-0001-0002", "Security", v1alpha1.CategoryScopePlanTags),
		builtIn("cat-00003-0001-0003", "Baseline", v1alpha1.CategoryScopePlanTags),
	}
}

func builtIn(id, name string, scope v1alpha1.CategoryScope) v1alpha1.CategoryItem {
	return v1alpha1.CategoryItem{ID: id, Name: name, Scope: scope, Type: v1alpha1.OriginBuiltIn}
}

// IsProduction reports whether ref names the Production environment.
// It needs no catalog, so no edit to the Category object can change the answer.
func IsProduction(ref string) bool { return refersTo(ref, production) }

// Catalog is a list of categories.
type Catalog []v1alpha1.CategoryItem

// With returns the built-in categories followed by the others in listed.
func With(listed []v1alpha1.CategoryItem) Catalog {
	catalog := BuiltIn()
	for _, item := range listed {
		if _, known := catalog.Find(item.Scope, item.Name); !known {
			item.ID = IDOf(item)
			catalog = append(catalog, item)
		}
	}
	return catalog
}

var notInAnID = regexp.MustCompile(`[^\pL\pN]+`)

// IDOf returns a category's id. A missing id is derived and never stored, so that GitOps tools see no drift.
func IDOf(item v1alpha1.CategoryItem) string {
	return cmp.Or(item.ID, "cat-"+string(item.Scope)+"-"+notInAnID.ReplaceAllString(strings.ToLower(item.Name), "-"))
}

// Find returns the category of the scope whose id or name is ref, in any letter case.
func (c Catalog) Find(scope v1alpha1.CategoryScope, ref string) (v1alpha1.CategoryItem, bool) {
	i := slices.IndexFunc(c, func(item v1alpha1.CategoryItem) bool { return item.Scope == scope && refersTo(ref, item) })
	if i < 0 {
		return v1alpha1.CategoryItem{}, false
	}
	return c[i], true
}

// Names returns the names of the categories of the scope.
func (c Catalog) Names(scope v1alpha1.CategoryScope) []string {
	var names []string
	for _, item := range c {
		if item.Scope == scope {
			names = append(names, item.Name)
		}
	}
	return names
}

func refersTo(ref string, item v1alpha1.CategoryItem) bool {
	return ref != "" && (strings.EqualFold(ref, item.ID) || strings.EqualFold(ref, item.Name))
}
