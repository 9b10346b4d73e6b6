package rollback

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A mutating webhook, such as Kyverno's, changes a restored object as it would any other. No write can get past it, so
// a rollback takes what it makes of the snapshot, and says where that differs.

// admitted returns the step with the result of its write as the current manifest, and where that misses the target.
func admitted(step planner.Step, written *unstructured.Unstructured) (_ planner.Step, paths []string, _ error) {
	typed, err := step.Kind.Convert(written)
	if err == nil {
		step.Current, err = inventory.Manifest(step.Kind, typed)
	}
	if err != nil {
		return step, nil, err
	}
	// What admission has overridden matters more than what it has added, and a message has room for only a few.
	var added []string
	for _, difference := range step.Deviation(step.Target) {
		if difference.After == nil {
			added = append(added, difference.Path)
		} else {
			paths = append(paths, difference.Path)
		}
	}
	return step, append(paths, added...), nil
}

// checkDryRun fails for what kube-apiserver itself would silently keep: a Service stays headless, or keeps its address.
// It notes a write that admission would undo.
func (x *execution) checkDryRun(step planner.Step, written *unstructured.Unstructured) error {
	result, paths, err := admitted(step, written)
	for _, path := range paths {
		if step.Kind.Name == inventory.Service && (strings.HasPrefix(path, "spec.clusterIP") || strings.HasPrefix(path, "spec.ipFamil")) {
			return fmt.Errorf("%w: %s would still differ from the snapshot in %s", errFinal, step.Ref, path)
		}
	}
	if result.Stamped = stampsAmong(paths); len(paths) > 0 && step.Current != nil && len(result.Deviation(step.Current)) == 0 {
		x.undone = append(x.undone, undoneWrite{step.Ref, paths[0]})
	}
	return err
}

// An undoneWrite would leave its object as it is. Path is the first field that the snapshot has otherwise.
type undoneWrite struct {
	ref  v1alpha1.ResourceRef
	path string
}

// checkEffect fails if admission would undo every write, since a success would then be false.
func (x *execution) checkEffect(context.Context) error {
	takesEffect := func(step planner.Step) bool {
		return x.hasWritten(step) || step.Changes() && !slices.ContainsFunc(x.undone, func(u undoneWrite) bool { return u.ref == step.Ref })
	}
	if len(x.undone) == 0 || slices.ContainsFunc(x.steps, takesEffect) {
		return nil
	}
	last := x.undone[len(x.undone)-1] // Workloads are written late.
	return fmt.Errorf("%w: nothing would change, because a mutating webhook or policy keeps %s of %s as it is; change that first", errFinal, last.path, last.ref)
}

// stampsAmong returns the labels and annotations. One may have the time, which is another after each write.
func stampsAmong(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool {
		return !strings.Contains(path, "metadata.annotations") && !strings.Contains(path, "metadata.labels")
	})
}

// acceptMutations makes what was written the step's target, if admission has changed it.
func (x *execution) acceptMutations(step planner.Step, written *unstructured.Unstructured) (planner.Step, error) {
	result, paths, err := admitted(step, written)
	if err != nil || len(paths) == 0 {
		return step, err
	}
	const shown = 3
	fields := strings.Join(paths[:min(len(paths), shown)], ", ")
	if len(paths) > shown {
		fields += fmt.Sprintf(" and %d more", len(paths)-shown)
	}
	step.Target = result.Current
	step.Message = change.Clip(strings.TrimPrefix(step.Message+"; admission changed the write, so it differs from the snapshot in "+fields, "; "))
	step.Stamped = stampsAmong(paths)
	x.steps[slices.IndexFunc(x.steps, func(s planner.Step) bool { return s.Ref == step.Ref })] = step
	return step, nil
}

// wouldKeep reports whether applying a manifest would leave the spec of a live object as it is. Only admission knows
// whether it makes that spec of the manifest, as when it rewrites images for a mirror.
func (x *execution) wouldKeep(ctx context.Context, live, manifest *unstructured.Unstructured) bool {
	applied := &unstructured.Unstructured{Object: map[string]any{"spec": manifest.Object["spec"]}}
	applied.SetGroupVersionKind(live.GroupVersionKind())
	applied.SetNamespace(live.GetNamespace())
	applied.SetName(live.GetName())
	err := x.writer.Apply(ctx, client.ApplyConfigurationFromUnstructured(applied), client.DryRunAll, client.ForceOwnership)
	return err == nil && reflect.DeepEqual(applied.Object["spec"], live.Object["spec"])
}
