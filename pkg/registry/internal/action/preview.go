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

func (a Applications) preview(ctx context.Context, app *application, in v1alpha1.Installation, steps []planner.Step) ([]v1beta1.ObjectPreview, error) {
	previews := make([]v1beta1.ObjectPreview, len(steps))
	for i, step := range steps {
		p := &previews[i]
		p.ResourceRef, p.Action, p.Message, p.Pods = step.Ref, step.Action, step.Message, step.Pods
		if step.Changes() && step.Source().Tool() != "" {
			p.HeldFrom = step.Source().Tool() + ": " + step.Source().String()
		}
		var err error
		if p.Diff, err = a.diff(ctx, step); err != nil {
			return nil, err
		}
		if p.SharedWith, err = a.sharedWith(ctx, app, in, step); err != nil {
			return nil, err
		}
	}
	return previews, nil
}

// sharedWith returns who else uses an object that differs from the snapshot.
func (a Applications) sharedWith(ctx context.Context, app *application, in v1alpha1.Installation, step planner.Step) ([]string, error) {
	if !step.Writes() && step.Action != v1alpha1.ActionSkip {
		return nil, nil
	}
	return a.otherUsers(ctx, app, in, step.Ref)
}

// otherUsers returns the other applications that use an object, and the application's own other releases that do.
func (a Applications) otherUsers(ctx context.Context, app *application, in v1alpha1.Installation, ref v1alpha1.ResourceRef) ([]string, error) {
	users, err := a.References.usersOf(ctx, ref)
	users = slices.DeleteFunc(users, func(name string) bool { return name == app.Name })
	for _, other := range app.Status.Installations {
		if other.Installation != in && other.Namespace == ref.Namespace && slices.Contains(other.Objects, ref.Kind+"/"+ref.Name) {
			users = append(users, app.Name+" in "+other.String())
		}
	}
	return users, err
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
