package strategy

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/category"
	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// Category refuses changes to the built-in categories, ambiguous ids and names, and removing a
// category that a plan uses.
func Category(cluster Cluster) store.Strategy[*v1alpha1.Category] {
	return store.Strategy[*v1alpha1.Category]{
		Validate: func(ctx context.Context, w store.Write[*v1alpha1.Category]) (field.ErrorList, error) {
			inUse, err := cluster.categoriesInUse(ctx, w.Old.Spec.Categories, w.New.Spec.Categories)
			return append(validation.Categories(w.New.Spec.Categories), inUse...), err
		},
		CheckDelete: func(ctx context.Context, list *v1alpha1.Category) error {
			inUse, err := cluster.categoriesInUse(ctx, list.Spec.Categories, nil)
			if len(inUse) > 0 {
				return forbid("categories", list.Name, inUse[0].Detail)
			}
			return err
		},
	}
}

// categoriesInUse returns an error for each category that a change removes while an unfinished plan refers to it.
func (c Cluster) categoriesInUse(ctx context.Context, before, after []v1alpha1.CategoryItem) (errs field.ErrorList, err error) {
	var plans v1alpha1.ProtectionPlanList
	if err := c.Reader.List(ctx, &plans, client.InNamespace(c.Namespace)); err != nil {
		return nil, err
	}
	was, is := category.With(before), category.With(after)
	for _, plan := range plans.Items {
		broken := map[string]bool{}
		check := func(scope v1alpha1.CategoryScope, refs ...string) {
			for _, ref := range refs {
				item, found := was.Find(scope, ref)
				if _, stays := is.Find(scope, ref); found && !stays && !broken[item.ID] {
					broken[item.ID], errs = true, append(errs, field.Forbidden(field.NewPath("spec", "categories"),
						fmt.Sprintf("the category %q of %s cannot be removed until the plan %q, which uses it as %q, has ended", item.Name, scope, plan.Name, ref)))
				}
			}
		}
		for _, spec := range approval.Unfinished(&plan, time.Now()) {
			check(v1alpha1.CategoryScopePlanEnvironments, spec.EnvironmentRef)
			check(v1alpha1.CategoryScopePlanTags, spec.TagRefs...)
		}
	}
	return errs, nil
}
