package rollback

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An execution is one attempt to take a rollback to its end.
type execution struct {
	*reconciler
	app    *v1alpha1.Application
	record *v1alpha1.RollbackRecord
	steps  []planner.Step
	undone []undoneWrite
}

// A request is what a stage sends to the cluster for one step.
type request func(context.Context, planner.Step) error

func (x *execution) execute(ctx context.Context) error {
	for _, stage := range []func(context.Context) error{
		x.plan, x.checkAbort, x.checkFreezes,
		x.each(x.tryWrite, x.tryRemove), x.checkEffect, x.hold, x.recordAgainstPlans,
		x.verify, x.each(x.write, x.remove), x.verify, x.prepareNextDeploy,
	} {
		if err := stage(ctx); err != nil {
			return err
		}
	}
	return nil
}

// plan compares the snapshot with the cluster again. It may change only what the request was authorized for.
func (x *execution) plan(ctx context.Context) error {
	target, listed := x.snapshot(x.record.TargetSnapshotID)
	if !listed {
		return fmt.Errorf("%w: the application no longer lists %s", errFinal, x.record.TargetSnapshotID)
	}
	plan, err := x.planner.Plan(ctx, x.app, target, planner.Request{IncludeSecrets: x.record.IncludeSecrets, Prune: x.record.Prune, Spares: x.spares})
	if err != nil {
		for i := range x.record.Results {
			if result := &x.record.Results[i]; result.Outcome == v1alpha1.OutcomePending {
				result.Outcome, result.Message = v1alpha1.OutcomeFailed, "it could not be compared with the snapshot, so whether it was written is not known"
			}
		}
		return err
	}
	x.steps = plan.Steps
	planner.WithholdRBAC(x.steps, x.record.Results)
	start := x.startingPoint(ctx)
	for _, step := range x.steps { // It goes on after an error, to record all that an earlier attempt did.
		err = cmp.Or(err, x.admit(step, start))
	}
	return err
}

// admit checks that a step's object is as the request and the start found it, or as an earlier attempt left it.
func (x *execution) admit(step planner.Step, start startingPoint) error {
	result := x.result(step.Ref)
	disturbance := start.check(step, result.Action)
	switch {
	case step.Terminating():
		return fmt.Errorf("%w: %s is being deleted; ask again when it has gone", errFinal, step.Ref)
	case result.Outcome == v1alpha1.OutcomePending && step.Action == v1alpha1.ActionNone && isIntrusion(disturbance):
		return x.wrote(step) // An earlier attempt crashed before recording that.
	case step.Changes() && step.Action != result.Action:
		return fmt.Errorf("%w: %s has changed since the request; ask again", errFinal, step.Ref)
	case disturbance != nil:
		return disturbance
	case step.Changes() && x.recordedSinceRequest() && step.WrittenAfter(x.record.TriggeredAt.Time):
		return intrusion{step.Ref, "changed"}
	}
	// After a crash the configuration may be restored already, and the step no longer shows what the pods lack.
	advice := result.Pods
	*result = planner.Result(step)
	result.Pods = cmp.Or(result.Pods, advice)
	return nil
}

// spares keeps the controller from deleting an object that the preview did not show as deleted.
func (x *execution) spares(_ context.Context, ref v1alpha1.ResourceRef) (string, error) {
	if result := x.result(ref); result.Action != v1alpha1.ActionDelete {
		return cmp.Or(planner.SparedFor(result.Message), "it joined after the request"), nil
	}
	return "", nil
}

func (x *execution) snapshot(id string) (v1alpha1.SnapshotRef, bool) {
	i := slices.IndexFunc(x.app.Status.Snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.ID == id })
	if i < 0 {
		return v1alpha1.SnapshotRef{}, false
	}
	return x.app.Status.Snapshots[i], true
}

func (x *execution) result(ref v1alpha1.ResourceRef) *v1alpha1.RollbackResult {
	i := slices.IndexFunc(x.record.Results, func(r v1alpha1.RollbackResult) bool { return r.ResourceRef == ref })
	if i < 0 {
		i, x.record.Results = len(x.record.Results), append(x.record.Results, v1alpha1.RollbackResult{ResourceRef: ref, Action: v1alpha1.ActionLeave, Outcome: v1alpha1.OutcomeLeft})
	}
	return &x.record.Results[i]
}

func (x *execution) checkAbort(ctx context.Context) error {
	var cached v1alpha1.Application
	if err := x.cached.Get(ctx, client.ObjectKeyFromObject(x.app), &cached, client.UnsafeDisableDeepCopy); err != nil {
		return err
	}
	if x.record.AbortedBy != "" || state.AbortRequested(&cached.Status, x.record.ID) {
		return state.ErrAborted
	}
	return nil
}

// each sends a request for every step that changes the cluster.
func (x *execution) each(write, remove request) func(context.Context) error {
	return func(ctx context.Context) error {
		for i := range x.steps {
			step, send := &x.steps[i], write
			if step.Deletes() {
				send = remove
			} else if !step.Writes() {
				continue
			}
			if err := x.checkAbort(ctx); err != nil {
				return err
			}
			if err := x.insist(ctx, step, send); err != nil {
				result := x.result(step.Ref)
				if result.Outcome, result.Message = v1alpha1.OutcomeFailed, change.Clip(err.Error()); isIntrusion(err) {
					result.Outcome, result.Message = v1alpha1.OutcomeSkipped, "someone else changed it first"
				}
				return err
			}
		}
		return nil
	}
}

// insist sends a request again after a conflict, unless someone else has changed the object.
// Most conflicts are harmless, because a workload's status changes all the time.
func (x *execution) insist(ctx context.Context, step *planner.Step, send request) error {
	const maxConflicts = 10
	for conflicts := 0; ; {
		err := send(ctx, *step)
		if step.GiveUpNodePort(err, x.record.IncludeSecrets) || step.GiveUpClusterIP(err, x.record.IncludeSecrets) {
			continue
		}
		if !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) && !apierrors.IsNotFound(err) {
			return err
		}
		fresh, readErr := x.reread(ctx, *step, step.Current)
		if conflicts++; readErr != nil || apierrors.IsNotFound(err) || conflicts == maxConflicts {
			return cmp.Or(readErr, err)
		}
		fresh.Action = step.Action
		*step = fresh
	}
}

// tryWrite is the preflight check of a write. It adds what to do about an obstacle that the preview named.
func (x *execution) tryWrite(ctx context.Context, step planner.Step) error {
	err := x.preflight(ctx, step)
	if step.Obstacle != "" && permanent(err) {
		return fmt.Errorf("%s: %s: %w", step.Ref, step.Obstacle, err)
	}
	return err
}
