package rollback

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fluxcd/pkg/ssa"
	ssaerrors "github.com/fluxcd/pkg/ssa/errors"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/change"
	"github.com/telark/apiserver/internal/gitops"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/restore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var errAborted = errors.New("aborted")

// An execution is one attempt to take a rollback to its end.
type execution struct {
	*reconciler
	app    *v1alpha1.Application
	record *v1alpha1.RollbackRecord
	steps  []restore.Step
}

func (x *execution) execute(ctx context.Context) error {
	for _, stage := range []func(context.Context) error{
		x.plan, x.checkAbort, x.checkFreezes,
		x.each(x.preflight), x.hold, x.recordAgainstPlans,
		x.each(x.write), x.verify,
	} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

// plan compares the snapshot with the cluster again. It may write only what the request was authorized for.
func (x *execution) plan(ctx context.Context) (err error) {
	i := slices.IndexFunc(x.app.Status.Snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.ID == x.record.TargetSnapshotID })
	if i < 0 {
		return fmt.Errorf("%w: the application no longer lists %s", errFinal, x.record.TargetSnapshotID)
	}
	if x.steps, err = x.planner.Plan(ctx, x.app, x.app.Status.Snapshots[i], x.record.IncludeSecrets); err != nil {
		for i := range x.record.Results {
			if result := &x.record.Results[i]; result.Outcome == v1alpha1.OutcomePending {
				result.Outcome, result.Message = v1alpha1.OutcomeFailed, "it could not be compared with the snapshot, so whether it was written is not known"
			}
		}
		return err
	}
	for _, step := range x.steps {
		switch result := x.result(step.Ref); {
		case step.Terminating():
			err = fmt.Errorf("%w: %s is being deleted; ask again when it has gone", errFinal, step.Ref)
		case step.Writes() && step.Action != result.Action:
			err = fmt.Errorf("%w: %s has changed since the request; ask again", errFinal, step.Ref)
		case step.Action == v1alpha1.ActionNone && result.Outcome == v1alpha1.OutcomePending:
			// An attempt before a crash wrote it.
			if err := x.wrote(step); err != nil {
				return err
			}
		case !step.Writes():
			*result = restore.Result(step)
		}
	}
	return err
}

func (x *execution) result(ref v1alpha1.ResourceRef) *v1alpha1.RollbackResult {
	i := slices.IndexFunc(x.record.Results, func(r v1alpha1.RollbackResult) bool { return r.ResourceRef == ref })
	if i < 0 {
		i, x.record.Results = len(x.record.Results), append(x.record.Results, v1alpha1.RollbackResult{ResourceRef: ref})
	}
	return &x.record.Results[i]
}

func (x *execution) checkAbort(ctx context.Context) error {
	var cached v1alpha1.Application
	if err := x.cached.Get(ctx, client.ObjectKeyFromObject(x.app), &cached, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	if latest := restore.Latest(&cached.Status); x.record.AbortedBy != "" || latest != nil && latest.ID == x.record.ID && latest.AbortedBy != "" {
		return errAborted
	}
	return nil
}

func (x *execution) checkFreezes(ctx context.Context) error {
	return restore.CheckFreezes(ctx, x.Judge, x.record, x.record.ExemptGroups, x.steps)
}

// each runs do for the steps that write. After a conflict it reads the object again: a workload's
// status changes all the time.
func (x *execution) each(do func(context.Context, restore.Step) error) func(context.Context) error {
	return func(ctx context.Context) error {
		for i := range x.steps {
			step := &x.steps[i]
			if !step.Writes() {
				continue
			}
			if err := x.checkAbort(ctx); err != nil {
				return err
			}
			err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
				err := do(ctx, *step)
				if apierrors.IsConflict(err) {
					if fresh, readErr := x.planner.Refresh(ctx, *step, x.record.IncludeSecrets); readErr == nil && fresh.Live != nil {
						fresh.Action = step.Action
						*step = fresh
					}
				}
				return err
			})
			if err != nil {
				result := x.result(step.Ref)
				result.Outcome, result.Message = v1alpha1.OutcomeFailed, change.Clip(err.Error())
				return err
			}
		}
		return nil
	}
}

func toWrite(step restore.Step) (*unstructured.Unstructured, error) {
	return step.Desired(step.Source().Kind == gitops.Kustomization)
}

func (x *execution) preflight(ctx context.Context, step restore.Step) error {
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
		return ssaerrors.NewDryRunErr(err, desired) // It names the object, and quotes no value of a Secret.
	}
	// A field that cannot be changed is sometimes kept and not refused, and a webhook may rewrite any.
	typed, err := step.Kind.Convert(desired)
	if err == nil {
		step.Current, err = inventory.Manifest(step.Kind, typed)
	}
	if err != nil {
		return err
	}
	return mismatch(step, "would still differ")
}

func mismatch(step restore.Step, how string) error {
	if differences := step.Diff(); len(differences) > 0 {
		return fmt.Errorf("%w: %s %s from the snapshot in %s", errFinal, step.Ref, how, differences[0].Path)
	}
	return nil
}

// write replaces a live object whole. An apply would leave the fields that other managers have added
// since, unless it took over all of theirs, and then those managers could never remove a field again.
func (x *execution) write(ctx context.Context, step restore.Step) error {
	desired, err := toWrite(step)
	switch {
	case err != nil:
	case step.Live == nil:
		_, err = x.applier.Apply(ctx, desired, ssa.DefaultApplyOptions())
	default:
		err = x.writer.Update(ctx, desired)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", step.Ref, err)
	}
	return x.wrote(step)
}

// wrote records a write, with the fingerprints by which discovery will know it and its undoing.
func (x *execution) wrote(step restore.Step) error {
	restored, err := x.Parser.ParseManifest(step.Target)
	if err != nil {
		return err
	}
	result := x.result(step.Ref)
	result.Outcome, result.Message = v1alpha1.OutcomeUpdated, step.Message
	if result.Action == v1alpha1.ActionCreate {
		result.Outcome = v1alpha1.OutcomeCreated
	}
	// Discovery records nothing while a rollback runs.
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

const maxPlanRollbacks = 20

func (x *execution) recordAgainstPlans(ctx context.Context) error {
	for _, name := range x.record.ContradictsPlans {
		plan, noted := &v1alpha1.ProtectionPlan{}, false
		plan.Namespace, plan.Name = x.Namespace, name
		entry := v1alpha1.PlanRollback{Application: x.app.Name, ID: x.record.ID, By: x.record.TriggeredBy, At: x.record.TriggeredAt}
		err := updateStatus(ctx, x.Live, plan, func() {
			listed := plan.Status.Rollbacks
			if noted = !slices.ContainsFunc(listed, func(r v1alpha1.PlanRollback) bool { return r.ID == entry.ID }); noted {
				plan.Status.Rollbacks = append(listed[max(0, len(listed)+1-maxPlanRollbacks):], entry)
			}
		})
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if noted {
			x.Events.Warn(plan, "RollbackAllowed", fmt.Sprintf("%s rolls back %s during the freeze (%s)", entry.By, entry.Application, entry.ID))
		}
	}
	return nil
}
