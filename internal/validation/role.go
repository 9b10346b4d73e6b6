package validation

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Role returns what is wrong with a role's spec, beyond what its schema finds.
func Role(spec *v1alpha1.AccessRoleSpec) field.ErrorList {
	var errs field.ErrorList
	for i, entry := range spec.ScopesAndPermissions {
		for j, rule := range entry.Rules {
			if len(errs) > MaxErrors {
				return errs
			}
			if err := access.CheckRule(rule, entry.Scope); err != nil {
				errs = append(errs, field.Invalid(field.NewPath("spec", "scopesAndPermissions").Index(i).Child("rules").Index(j), rule, err.Error()))
			}
		}
	}
	if spec.Validity == nil {
		return errs
	}
	path, ends := field.NewPath("spec", "validity"), spec.Validity.ExpiresAt != "" || ptr.Deref(spec.Validity.DurationHours, 0) > 0
	switch temporary := spec.Validity.Type == v1alpha1.ValidityTemporary; {
	case temporary && !ends:
		errs = append(errs, field.Required(path.Child("expiresAt"), "a temporary role needs expiresAt or durationHours"))
	case !temporary && ends && spec.Validity.Type != v1alpha1.ValiditySessionBased:
		errs = append(errs, field.Invalid(path.Child("type"), spec.Validity.Type, "only a temporary role ends; set temporary, or remove expiresAt and durationHours"))
	}
	return append(errs, OptionalTime(path.Child("expiresAt"), spec.Validity.ExpiresAt)...)
}

// RoleChange refuses the changes that a role's spec.protection forbids.
// A separate write may change spec.protection itself. Otherwise a mistake in Git could never be fixed.
func RoleChange(spec, old *v1alpha1.AccessRoleSpec) field.ErrorList {
	path, rest := field.NewPath("spec"), *spec
	rest.Protection = old.Protection
	var errs field.ErrorList
	for _, lock := range []struct {
		flag    string
		path    *field.Path
		changed bool
	}{
		{"preventModification", path, !equality.Semantic.DeepEqual(&rest, old)},
		{"preventScopeChanges", path.Child("scopesAndPermissions"), !equality.Semantic.DeepEqual(spec.ScopesAndPermissions, old.ScopesAndPermissions)},
		{"lockName", path.Child("name"), spec.Name != old.Name},
		{"lockCategory", path.Child("categoryRef"), spec.CategoryRef != old.CategoryRef},
		{"preventDeletion", path.Child("status"), spec.Status == v1alpha1.RoleDeleted && old.Status != v1alpha1.RoleDeleted},
	} {
		if lock.changed && slices.Contains(access.Protections(old), lock.flag) {
			errs = append(errs, field.Forbidden(lock.path, "spec.protection."+lock.flag+" is set; clear that first, in a write of its own"))
		}
	}
	return errs
}

// OptionalTime refuses a time that is not empty and cannot be parsed.
func OptionalTime(path *field.Path, text string) field.ErrorList {
	if _, err := timetext.ParseTime(text); text != "" && err != nil {
		return field.ErrorList{field.Invalid(path, text, err.Error())}
	}
	return nil
}
