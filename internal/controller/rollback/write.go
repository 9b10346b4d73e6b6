package rollback

import (
	"context"
	"fmt"

	"github.com/fluxcd/pkg/ssa"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
)

func toWrite(step planner.Step) (*unstructured.Unstructured, error) {
	return step.Desired(step.Source().Kind == marks.Kustomization)
}

func (x *execution) preflight(ctx context.Context, step planner.Step) error {
	desired, err := toWrite(step)
	switch {
	case err != nil:
		return err
	case step.Live == nil:
		err = x.writer.Create(ctx, desired, client.DryRunAll)
	default:
		err = x.writer.Update(ctx, desired, client.DryRunAll)
	}
	if err != nil {
		return fmt.Errorf("%s/%s/%s dry-run failed: %w", step.Ref.Kind, step.Ref.Namespace, step.Ref.Name, step.Redact(err))
	}
	// Check the dry-run's result. kube-apiserver silently keeps some immutable fields, and a webhook can change any field.
	typed, err := step.Kind.Convert(desired)
	if err == nil {
		step.Current, err = inventory.Manifest(step.Kind, typed)
	}
	if err != nil {
		return err
	}
	return mismatch(step, "would still differ")
}

// write replaces a live object whole. An apply would leave the fields that other managers have added
// since, unless it took over all of theirs, and then those managers could never remove a field again.
func (x *execution) write(ctx context.Context, step planner.Step) error {
	desired, err := toWrite(step)
	switch {
	case err != nil:
	case step.Live == nil:
		_, err = x.applier.Apply(ctx, desired, ssa.DefaultApplyOptions())
	default:
		err = x.writer.Update(ctx, desired)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", step.Ref, step.Redact(err))
	}
	return x.wrote(step)
}
