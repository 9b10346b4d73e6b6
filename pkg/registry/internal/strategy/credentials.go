package strategy

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/warning"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// Session refuses an expiry time that cannot be parsed, because such a session would never be removed.
func (d *Directory) Session() store.Strategy[*v1alpha1.Session] {
	return store.Strategy[*v1alpha1.Session]{
		Validate: func(ctx context.Context, w store.Write[*v1alpha1.Session]) (field.ErrorList, error) {
			return validation.OptionalTime(field.NewPath("spec", "expiresTimestamp"), w.New.Spec.ExpiresTimestamp), d.checkOwner(ctx, w.New.Spec.UserID)
		},
	}
}

// Passkey checks that the caller may act as the passkey's User.
func (d *Directory) Passkey() store.Strategy[*v1alpha1.Passkey] {
	return store.Strategy[*v1alpha1.Passkey]{
		Validate: func(ctx context.Context, w store.Write[*v1alpha1.Passkey]) (field.ErrorList, error) {
			return nil, d.checkOwner(ctx, w.New.Spec.UserID)
		},
	}
}

// checkOwner stops a caller from storing a session or a passkey for a User who has more rights than the caller.
func (d *Directory) checkOwner(ctx context.Context, user string) error {
	directory := d.Roles.Directory()
	if directory.User(user) == nil {
		warning.AddWarning(ctx, "", fmt.Sprintf("spec.userId: the User %q does not exist", user))
	}
	return d.Roles.Check(ctx, func(rights access.Rights) error { return directory.CheckActAs(rights, user) })
}
