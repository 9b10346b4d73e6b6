package strategy

import (
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// Category keeps the built-in categories as they are, and references unambiguous.
func Category() store.Strategy[*v1alpha1.Category] {
	return store.Strategy[*v1alpha1.Category]{
		Validate: func(_ context.Context, w store.Write[*v1alpha1.Category]) (field.ErrorList, error) {
			return validation.Categories(w.New.Spec.Categories), nil
		},
	}
}
