package strategy

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// Seeder is the user who creates the built-in objects.
const Seeder = user.APIServerUser

type (
	userWrite  = store.Write[*v1alpha1.User]
	groupWrite = store.Write[*v1alpha1.Group]
	roleWrite  = store.Write[*v1alpha1.AccessRole]
)

// User stamps a user, and keeps clients from setting bootstrap.
func User() store.Strategy[*v1alpha1.User] {
	return store.Strategy[*v1alpha1.User]{
		Default: func(w userWrite) { w.New.Spec.Bootstrap = cmp.Or(w.New.Spec.Bootstrap, w.Old.Spec.Bootstrap) },
		Validate: func(_ context.Context, w userWrite) (field.ErrorList, error) {
			if ptr.Deref(w.New.Spec.Bootstrap, false) != ptr.Deref(w.Old.Spec.Bootstrap, false) {
				return field.ErrorList{field.Forbidden(field.NewPath("spec", "bootstrap"), "cannot be set through the API")}, nil
			}
			return nil, nil
		},
		Stamps: func(u *v1alpha1.User) map[string]*string {
			return map[string]*string{"creationDate": &u.Spec.CreationDate, "lastUpdateDate": &u.Spec.LastUpdateDate}
		},
		Stamp: func(w userWrite) {
			if w.New.Spec.LastUpdateDate = stamp(w.Time); w.Creates() {
				w.New.Spec.CreationDate = stamp(w.Time)
			}
		},
	}
}

// Group stamps a group.
func Group() store.Strategy[*v1alpha1.Group] {
	return store.Strategy[*v1alpha1.Group]{
		Default: func(w groupWrite) { w.New.Spec.Name = cmp.Or(w.New.Spec.Name, w.New.Name) },
		Stamps:  func(g *v1alpha1.Group) map[string]*string { return auditStamps(&g.Spec.Audit) },
		Stamp:   func(w groupWrite) { stampAudit(&w.New.Spec.Audit, w) },
	}
}

// AccessRole stamps a role, and keeps clients from creating or changing a built-in one.
func AccessRole() store.Strategy[*v1alpha1.AccessRole] {
	return store.Strategy[*v1alpha1.AccessRole]{
		Default: func(w roleWrite) { w.New.Spec.Name = cmp.Or(w.New.Spec.Name, w.New.Name) },
		Validate: func(_ context.Context, w roleWrite) (field.ErrorList, error) {
			if w.User != Seeder && (w.New.Spec.Type == v1alpha1.OriginBuiltIn || w.Old.Spec.Type == v1alpha1.OriginBuiltIn) {
				return field.ErrorList{field.Forbidden(field.NewPath("spec"), "a built-in role cannot be created or changed; make a custom one")}, nil
			}
			return nil, nil
		},
		Stamps: func(r *v1alpha1.AccessRole) map[string]*string {
			stamps := auditStamps(&r.Spec.Audit)
			stamps["deprecatedAt"], stamps["deletedAt"] = &r.Spec.DeprecatedAt, &r.Spec.DeletedAt
			return stamps
		},
		Stamp: stampRole,
	}
}

func stampRole(w roleWrite) {
	spec := &w.New.Spec
	stampAudit(&spec.Audit, w)
	switch spec.Status {
	case v1alpha1.RoleDeprecated:
		spec.DeprecatedAt, spec.DeletedAt = cmp.Or(spec.DeprecatedAt, stamp(w.Time)), ""
	case v1alpha1.RoleDeleted:
		spec.DeletedAt = cmp.Or(spec.DeletedAt, stamp(w.Time))
	default:
		spec.DeprecatedAt, spec.DeletedAt = "", ""
	}
}

func auditStamps(audit *v1alpha1.Audit) map[string]*string {
	return map[string]*string{
		"creationDate": &audit.CreationDate, "createdBy": &audit.CreatedBy,
		"lastUpdateDate": &audit.LastUpdateDate, "lastUpdatedBy": &audit.LastUpdatedBy,
	}
}

func stampAudit[T store.Object](audit *v1alpha1.Audit, w store.Write[T]) {
	audit.LastUpdateDate, audit.LastUpdatedBy = stamp(w.Time), w.User
	if w.Creates() {
		audit.CreationDate, audit.CreatedBy = stamp(w.Time), w.User
	}
}
