package rollback

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/rollback/planner"
)

// put is the one request that restores an object, and returns what the cluster made of it. It replaces a live object
// whole. An apply would leave the fields that others have added since, and refuses a list that repeats a key.
func put(ctx context.Context, writer client.Writer, step planner.Step) (*unstructured.Unstructured, error) {
	desired, err := step.Desired(step.Source().Kind == marks.Kustomization)
	switch {
	case err != nil:
	case step.Live == nil:
		err = writer.Create(ctx, desired)
	default:
		err = writer.Update(ctx, desired)
	}
	return desired, step.Redact(err)
}

func (x *execution) preflight(ctx context.Context, step planner.Step) error {
	written, err := put(ctx, client.NewDryRunClient(x.writer), step)
	if err != nil {
		return fmt.Errorf("%s/%s/%s dry-run failed: %w", step.Ref.Kind, step.Ref.Namespace, step.Ref.Name, err)
	}
	return x.checkDryRun(step, written)
}

func (x *execution) write(ctx context.Context, step planner.Step) error {
	written, err := put(ctx, x.writer, step)
	if err != nil {
		return fmt.Errorf("writing %s: %w", step.Ref, err)
	}
	accepted, err := x.acceptMutations(step, written)
	x.handOver(ctx, step, written)
	return errors.Join(err, x.wrote(accepted))
}
