package rollback

import (
	"context"
	"fmt"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// resume lifts the hold. Once its admission policies are out of effect, it asks the tools to reconcile.
func (r *reconciler) resume(ctx context.Context, app *v1alpha1.Application) error {
	hold := app.Status.Hold.DeepCopy()
	if conditions.Has(app, v1alpha1.ConditionRollbackReverted) { // The tool's next write must not count as a reversion.
		if err := updateStatus(ctx, r.Live, app, func() { conditions.Delete(app, v1alpha1.ConditionRollbackReverted) }); err != nil {
			return err
		}
	}
	for _, rendered := range r.renderHold(app) {
		if gone, err := r.Policies.Retire(ctx, rendered.Policy.Name); err != nil {
			return err
		} else if !gone {
			return errWaiting
		}
	}
	if err := r.releaseFromFlux(ctx, app, hold.Objects, nil); err != nil {
		return err
	}
	for _, o := range oneForEachSource(hold.Objects) {
		if err := r.Tools.RequestReconcile(ctx, marks.Source(o.Source)); apierrors.IsForbidden(err) {
			r.Events.Warn(app, "NotWoken", fmt.Sprintf("%s is left to try again by itself; waking it needs the chart value gitops.%s.allowPatch", marks.Source(o.Source), o.Tool))
		} else if err != nil {
			return err
		}
	}
	if err := updateStatus(ctx, r.Live, app, func() { app.Status.Hold = nil }); err != nil {
		return err
	}
	r.Events.Tell(app, "Resumed", fmt.Sprintf("%s handed control back to Git: %q", hold.ResumedBy, hold.ResumeReason))
	return nil
}

// releaseFromFlux leaves a HelmRelease suspended while anything else is held from it.
func (r *reconciler) releaseFromFlux(ctx context.Context, app *v1alpha1.Application, released, kept []v1alpha1.HeldObject) error {
	if !slices.ContainsFunc(released, func(o v1alpha1.HeldObject) bool { return o.Tool == marks.Flux }) {
		return nil
	}
	if err := planner.EachOther(ctx, r.Live, app, func(other *v1alpha1.Application) {
		if hold := other.Status.Hold; hold != nil && hold.ResumedBy == "" {
			kept = append(slices.Clip(kept), hold.Objects...)
		}
	}); err != nil {
		return err
	}
	for _, o := range released {
		var err error
		switch o.Source.Kind {
		case marks.Kustomization:
			if !state.Held(&v1alpha1.Hold{Objects: kept}, o.ResourceRef) {
				err = r.unmark(ctx, o)
			}
		case marks.HelmRelease:
			if !slices.ContainsFunc(kept, func(k v1alpha1.HeldObject) bool { return k.Source == o.Source }) {
				err = r.Tools.Unsuspend(ctx, marks.Source(o.Source))
			}
		}
		if err != nil {
			return fmt.Errorf("releasing %s: %w", o.ResourceRef, err)
		}
	}
	return nil
}

func (r *reconciler) unmark(ctx context.Context, ref v1alpha1.HeldObject) error {
	kind := inventory.KindAt(ref.APIVersion, ref.Kind)
	return client.IgnoreNotFound(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		obj := &metav1.PartialObjectMetadata{}
		obj.SetGroupVersionKind(kind.GroupVersionKind())
		if err := r.Live.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, obj); err != nil {
			return err
		}
		patch := client.MergeFromWithOptions(obj.DeepCopy(), client.MergeFromWithOptimisticLock{})
		if !marks.Unmark(obj.Annotations) {
			return nil
		}
		return r.writer.Patch(ctx, obj, patch)
	}))
}
