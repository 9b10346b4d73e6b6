package rollback

import (
	"context"
	"fmt"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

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

func mismatch(step planner.Step, how string) error {
	if differences := step.Diff(); len(differences) > 0 {
		return fmt.Errorf("%w: %s %s from the snapshot in %s", errFinal, step.Ref, how, differences[0].Path)
	}
	return nil
}
