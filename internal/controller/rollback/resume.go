package rollback

import (
	"context"
	"fmt"
	"strings"

	"github.com/fluxcd/pkg/runtime/conditions"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// resume lifts the hold of the selected installations. Once their admission policies are out of effect, it asks
// the tools to reconcile.
func (r *reconciler) resume(ctx context.Context, app *v1alpha1.Application) error {
	hold := app.Status.Hold.DeepCopy()
	kept, lifted := state.SplitResumed(hold)
	if err := r.expectReversion(ctx, app, kept); err != nil {
		return err
	}
	if err := r.narrowPolicies(ctx, app, hold.Objects, kept); err != nil {
		return err
	}
	if err := r.releaseFromFlux(ctx, app, lifted, kept); err != nil {
		return err
	}
	if err := r.wake(ctx, app, lifted); err != nil {
		return err
	}
	if err := updateStatus(ctx, r.Live, app, func() { state.FinishResume(&app.Status) }); err != nil {
		return err
	}
	installations := strings.Join(state.InstallationsOf(lifted), ", ")
	r.Events.Tell(app, "Resumed", fmt.Sprintf("%s handed control back to Git in %s: %q", hold.ResumedBy, installations, hold.ResumeReason))
	return nil
}

// expectReversion keeps the tool's next write from counting as a reversion. The kept objects are still watched.
func (r *reconciler) expectReversion(ctx context.Context, app *v1alpha1.Application, kept []v1alpha1.HeldObject) error {
	const condition = v1alpha1.ConditionRollbackReverted
	if !conditions.Has(app, condition) || len(kept) > 0 && state.PartlyResumed(&app.Status) {
		return nil
	}
	return updateStatus(ctx, r.Live, app, func() {
		if len(kept) == 0 {
			conditions.Delete(app, condition)
		} else {
			conditions.MarkFalse(app, condition, state.ReasonStillHeld, "The objects that are still held are as they were restored")
		}
	})
}

// narrowPolicies replaces the policies for all the objects with those for the kept ones, which are never without.
// It returns errWaiting until kube-apiserver has made the change.
func (r *reconciler) narrowPolicies(ctx context.Context, app *v1alpha1.Application, all, kept []v1alpha1.HeldObject) error {
	if err := r.syncHoldPolicies(ctx, app); err != nil {
		return err
	}
	staying := r.Platform.RenderHold(app.Name, kept)
	for _, rendered := range r.Platform.RenderHold(app.Name, all) {
		if policy.Includes(staying, rendered.Policy.Name) {
			continue
		}
		if gone, err := r.Policies.Retire(ctx, rendered.Policy.Name); err != nil {
			return err
		} else if !gone {
			return errWaiting
		}
	}
	return nil
}

func (r *reconciler) wake(ctx context.Context, app *v1alpha1.Application, lifted []v1alpha1.HeldObject) error {
	for _, o := range oneForEachSource(lifted) {
		source := marks.Source(o.Source)
		if source.Kind == marks.HelmRelease {
			continue // A second request would cancel the upgrade that its release has forced.
		}
		if err := r.Tools.RequestReconcile(ctx, source); apierrors.IsForbidden(err) {
			r.Events.Warn(app, "NotWoken", fmt.Sprintf("%s is left to try again by itself; waking it needs the chart value gitops.%s.allowPatch", source, o.Tool))
		} else if err != nil {
			return err
		}
	}
	return nil
}
