package rollback

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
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
func checkDryRun(step planner.Step, written *unstructured.Unstructured) error {
	_, paths, err := admitted(step, written)
	for _, path := range paths {
		if step.Kind.Name == inventory.Service && (strings.HasPrefix(path, "spec.clusterIP") || strings.HasPrefix(path, "spec.ipFamil")) {
			return fmt.Errorf("%w: %s would still differ from the snapshot in %s", errFinal, step.Ref, path)
		}
	}
	return err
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
	// A label or an annotation may have the time, which is another after the rollback's next write.
	step.Stamped = slices.DeleteFunc(paths, func(path string) bool {
		return !strings.Contains(path, "metadata.annotations") && !strings.Contains(path, "metadata.labels")
	})
	x.steps[slices.IndexFunc(x.steps, func(s planner.Step) bool { return s.Ref == step.Ref })] = step
	return step, nil
}
