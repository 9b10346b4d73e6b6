package strategy

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/warning"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/authz"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

type applicationWrite = store.Write[*v1alpha1.Application]

// Application lets users set the display name and the description, and leaves the rest to discovery.
func Application(teams authz.Teams) store.Strategy[*v1alpha1.Application] {
	requireAll := func(ctx context.Context, app *v1alpha1.Application) error {
		return teams.RequireAll(ctx, authz.OfApplication(app, v1alpha1.Installation{}))
	}
	return store.Strategy[*v1alpha1.Application]{
		Default: func(w applicationWrite) {
			w.New.Spec.Name = cmp.Or(w.New.Spec.Name, w.Old.Spec.Name, w.New.Name)
			w.New.Spec.Managed = cmp.Or(w.New.Spec.Managed, w.Old.Spec.Managed)
		},
		Validate: func(_ context.Context, w applicationWrite) (field.ErrorList, error) {
			const why = "discovery sets this field; only displayName and description can be changed"
			var errs field.ErrorList
			if w.New.Spec.Name != cmp.Or(w.Old.Spec.Name, w.New.Name) {
				errs = append(errs, field.Forbidden(field.NewPath("spec", "name"), why))
			}
			if w.New.Spec.Managed != w.Old.Spec.Managed {
				errs = append(errs, field.Forbidden(field.NewPath("spec", "managed"), why))
			}
			return errs, nil
		},
		Conceal: func(app *v1alpha1.Application) { app.Status.Insights = v1alpha1.InsightStatus{} },
		CheckGet: func(ctx context.Context, app *v1alpha1.Application) error {
			return teams.RequireAny(ctx, authz.OfApplication(app, v1alpha1.Installation{}))
		},
		CheckUpdate: requireAll,
		// Only the status records a rollback and its hold.
		// Without the Application, the controllers could not end the hold.
		CheckDelete: func(ctx context.Context, app *v1alpha1.Application) error {
			if err := requireAll(ctx, app); err != nil {
				return err
			}
			if latest := state.Latest(&app.Status); app.Status.Hold == nil && (latest == nil || latest.Finished()) {
				return nil
			}
			return forbid("applications", app.Name, "it has a rollback under way or on hold; abort or resume that first")
		},
		SoftDelete: keepHistory,
	}
}

// keepHistory takes from an application only what a tool's file had given it. The history was never that file's.
func keepHistory(ctx context.Context, w applicationWrite) bool {
	app := w.New
	if app.Status.History.Generation == 0 || !marks.IsManagedByTool(app) || w.User == namespaceController {
		return false
	}
	// Helm installs again only what still has its marks, and then writes nothing that it believes to be there.
	if app.Annotations[inventory.HelmReleaseAnnotation] != "" {
		warning.AddWarning(ctx, "", "Helm installed this Application, so it stays; to erase its history, remove its annotation "+
			inventory.HelmReleaseAnnotation+" and delete it twice")
		return true
	}
	app.Spec.DisplayName, app.Spec.Description = nil, nil
	app.Labels, app.Annotations, app.ManagedFields = nil, nil, nil
	warning.AddWarning(ctx, "", "A deployment tool applied this Application, so only its description is removed; delete it again to erase its history too")
	return true
}
