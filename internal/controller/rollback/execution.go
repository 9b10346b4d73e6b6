package rollback

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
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
			// An earlier attempt wrote the object, and crashed before recording that.
			if err := x.wrote(step); err != nil {
				return err
			}
		case !step.Writes():
			*result = planner.Result(step)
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
	if x.record.AbortedBy != "" || state.AbortRequested(&cached.Status, x.record.ID) {
		return state.ErrAborted
	}
	return nil
}

// each runs do for the steps that write. After a conflict it reads the object again: a workload's
// status changes all the time.
func (x *execution) each(do func(context.Context, planner.Step) error) func(context.Context) error {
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
