package rollback

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/rollback/planner"
)

// deleteUnchanged deletes an object, unless it has changed since it was read.
func deleteUnchanged(ctx context.Context, writer client.Writer, step planner.Step) error {
	unchanged := client.Preconditions{UID: new(step.Live.GetUID()), ResourceVersion: new(step.Live.GetResourceVersion())}
	return step.Redact(writer.Delete(ctx, step.Live, unchanged, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}

func (x *execution) tryRemove(ctx context.Context, step planner.Step) error {
	if err := deleteUnchanged(ctx, client.NewDryRunClient(x.writer), step); err != nil {
		return fmt.Errorf("%s/%s/%s dry-run failed: %w", step.Ref.Kind, step.Ref.Namespace, step.Ref.Name, err)
	}
	return nil
}

func (x *execution) remove(ctx context.Context, step planner.Step) error {
	// The object's owner may have been deleted a moment ago, and taken it along.
	if err := deleteUnchanged(ctx, x.writer, step); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("deleting %s: %w", step.Ref, err)
	}
	return x.wrote(step)
}
