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
	mayBeShared := func(step planner.Step) bool {
		return (step.Writes() || step.Action == v1alpha1.ActionSkip) &&
			(step.Ref.Kind == inventory.ConfigMap || step.Ref.Kind == inventory.Secret || !slices.Contains(app.Status.Resources, step.Ref))
	}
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
	}
	if !slices.ContainsFunc(steps, mayBeShared) {
		return previews, nil
	}
	return previews, planner.EachOther(ctx, a.Reader, app, func(other *application) {
		for i, step := range steps {
			if uses(other, step.Ref) && mayBeShared(step) {
				previews[i].SharedWith = append(previews[i].SharedWith, other.Name)
			}
		}
	})
}

// uses also finds an object that a label gives to another application.
func uses(app *application, ref v1alpha1.ResourceRef) bool {
	names := map[string][]string{inventory.ConfigMap: app.Status.ConfigMapRefs, inventory.Secret: app.Status.SecretRefs}[ref.Kind]
	return slices.Contains(app.Status.Resources, ref) || slices.Contains(names, ref.Name) &&
		slices.ContainsFunc(app.Status.Namespaces.Items, func(n v1alpha1.NamespaceCount) bool { return n.Name == ref.Namespace })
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
