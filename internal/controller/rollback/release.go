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

// releaseFromFlux hands the released objects back to Flux. A HelmRelease stays suspended while this application,
// or another, still holds one of its objects.
func (r *reconciler) releaseFromFlux(ctx context.Context, app *v1alpha1.Application, released, kept []v1alpha1.HeldObject) error {
	if !slices.ContainsFunc(released, func(o v1alpha1.HeldObject) bool { return o.Tool == marks.Flux }) {
		return nil
	}
	others, err := r.heldForOthers(ctx, app)
	if err != nil {
		return err
	}
	kept = slices.Concat(kept, others)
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

// heldForOthers returns the objects that other applications hold. The cache only selects the applications to read:
// one whose rollback is under way may have added to its hold a moment ago.
func (r *reconciler) heldForOthers(ctx context.Context, app *v1alpha1.Application) ([]v1alpha1.HeldObject, error) {
	var cached v1alpha1.ApplicationList
	if err := r.cached.List(ctx, &cached, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	var held []v1alpha1.HeldObject
	for i := range cached.Items {
		candidate := &cached.Items[i]
		if candidate.Name == app.Name || !state.MayHold(&candidate.Status) {
			continue
		}
		var other v1alpha1.Application
		if err := r.Live.Get(ctx, client.ObjectKeyFromObject(candidate), &other); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		if !state.Resuming(&other.Status) {
			held = append(held, state.HeldObjects(other.Status.Hold)...)
		}
	}
	return held, nil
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
