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
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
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

func mismatch(step planner.Step, how string) error {
	if differences := step.Diff(); len(differences) > 0 {
		return fmt.Errorf("%w: %s %s from the snapshot in %s", errFinal, step.Ref, how, differences[0].Path)
	}
	return nil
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

// wrote records a write. Discovery uses the two fingerprints to recognize that write, and a reversion of it.
func (x *execution) wrote(step planner.Step) error {
	restored, err := x.Parser.ParseManifest(step.Target)
	if err != nil {
		return err
	}
	result := x.result(step.Ref)
	result.Outcome, result.Message = v1alpha1.OutcomeUpdated, step.Message
	if result.Action == v1alpha1.ActionCreate {
		result.Outcome = v1alpha1.OutcomeCreated
	}
	// Discovery pauses during a rollback, so the status still has the fingerprint from before it.
	before := inventory.Fingerprint(x.app.Status.Fingerprints[step.Ref.String()])
	result.FingerprintBefore, result.FingerprintAfter = string(before), string(restored.Fingerprint())
	if step.Autoscaled {
		result.FingerprintBefore, _ = before.Split()
		result.FingerprintAfter = restored.Digest
	}
	return nil
}

// verify reads everything once more, since success means that the cluster matches the snapshot.
func (x *execution) verify(ctx context.Context) error {
	for _, step := range x.steps {
		// An operator may be rewriting its objects, from the owner that was just restored.
		if !step.Writes() && step.Action != v1alpha1.ActionNone || step.Owner != "" {
			continue
		}
		step, err := x.planner.Refresh(ctx, step, x.record.IncludeSecrets)
		if err != nil {
			return err
		}
		if step.Action == v1alpha1.ActionCreate || step.Terminating() {
			return fmt.Errorf("%w: %s was deleted during the rollback", errFinal, step.Ref)
		}
		if err := mismatch(step, "was changed during the rollback, and differs"); err != nil {
			return err
		}
	}
	return nil
}
