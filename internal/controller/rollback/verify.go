package rollback

import (
	"cmp"
	"context"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var outcomes = map[v1alpha1.RestoreAction]v1alpha1.RestoreOutcome{
	v1alpha1.ActionCreate: v1alpha1.OutcomeCreated, v1alpha1.ActionUpdate: v1alpha1.OutcomeUpdated, v1alpha1.ActionDelete: v1alpha1.OutcomeDeleted,
}

// wrote records a write or a deletion. Discovery uses the two fingerprints to recognize it, and a reversion of it.
func (x *execution) wrote(step planner.Step) error {
	result := x.result(step.Ref)
	result.Outcome, result.Message = outcomes[result.Action], cmp.Or(change.Clip(step.Message), result.Message)
	// Discovery pauses during a rollback, so the status still has the fingerprint from before it.
	before := inventory.Fingerprint(x.app.Status.Fingerprints[step.Ref.String()])
	if result.FingerprintBefore = string(before); step.Autoscaled {
		result.FingerprintBefore, _ = before.Split()
	}
	if step.Target == nil {
		return nil
	}
	return x.fingerprint(step, result)
}

func (x *execution) fingerprint(step planner.Step, result *v1alpha1.RollbackResult) error {
	restored, err := x.Parser.ParseManifest(step.Target)
	if err != nil {
		return err
	}
	if result.FingerprintAfter = string(restored.Fingerprint()); step.Autoscaled {
		result.FingerprintAfter = restored.Digest
	}
	return nil
}

// verify reads everything again. Each object must be as the rollback left it, or else as the rollback found it.
// It runs before the first write, because the preflight and the hold take time, and after the last.
func (x *execution) verify(ctx context.Context) error {
	for _, step := range x.steps {
		result := x.result(step.Ref)
		written, expected := result.FingerprintAfter != "", step.Current
		switch {
		case !watched(step, result.Action):
			continue
		case written:
			expected = step.Target
		case result.Outcome == v1alpha1.OutcomeDeleted:
			expected = nil
		case step.Stored == nil && step.Gone():
			continue
		}
		fresh, err := x.reread(ctx, step, expected)
		if err == nil && written {
			fresh.Target = fresh.Current // It has what the cluster allocated.
			err = x.fingerprint(fresh, result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
