package action

import (
	"context"
	"slices"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func (a Applications) preview(ctx context.Context, app *application, steps []planner.Step) ([]v1beta1.ObjectPreview, error) {
	previews := make([]v1beta1.ObjectPreview, len(steps))
	for i, step := range steps {
		p := &previews[i]
		p.ResourceRef, p.Action, p.Message = step.Ref, step.Action, step.Message
		if step.Writes() && step.Source().Tool() != "" {
			p.HeldFrom = step.Source().Tool() + ": " + step.Source().String()
		}
		var err error
		if p.Diff, err = a.diff(ctx, step); err != nil {
			return nil, err
		}
		if p.SharedWith, err = a.sharedWith(ctx, app, step); err != nil {
			return nil, err
		}
	}
	return previews, nil
}

// sharedWith returns the other applications that use an object which differs from the snapshot.
func (a Applications) sharedWith(ctx context.Context, app *application, step planner.Step) ([]string, error) {
	differs := step.Writes() || step.Action == v1alpha1.ActionSkip
	mayBeShared := step.Ref.Kind == inventory.ConfigMap || step.Ref.Kind == inventory.Secret || !slices.Contains(app.Status.Resources, step.Ref)
	if !differs || !mayBeShared {
		return nil, nil
	}
	users, err := a.References.usersOf(ctx, step.Ref)
	return slices.DeleteFunc(users, func(name string) bool { return name == app.Name }), err
}

func (a Applications) diff(ctx context.Context, step planner.Step) ([]v1beta1.FieldDiff, error) {
	differences := step.Diff()
	if len(differences) == 0 {
		return nil, nil
	}
	if allowed, err := a.may(ctx, "get", step.Kind, step.Ref); !allowed {
		return nil, err
	}
	show := func(value any) string {
		if step.Ref.Kind == inventory.Secret && value != nil {
			return snapshot.Mask
		}
		return change.Text(value)
	}
	diff := make([]v1beta1.FieldDiff, len(differences))
	for i, d := range differences {
		diff[i] = v1beta1.FieldDiff{Field: d.Path, Live: show(d.Before), Snapshot: show(d.After)}
	}
	return diff, nil
}
