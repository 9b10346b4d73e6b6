package rollback

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// releaseFromFlux hands the released objects back to Flux. A HelmRelease stays suspended while another installation,
// of any application, still holds one of its objects. A resume also has the HelmRelease deployed again.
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
		if o.Source.Kind == marks.Kustomization && !state.Held(&v1alpha1.Hold{Objects: kept}, o.ResourceRef) {
			if err := r.unmark(ctx, o); err != nil {
				return fmt.Errorf("releasing %s: %w", o.ResourceRef, err)
			}
		}
	}
	for _, o := range oneForEachSource(released) {
		if o.Source.Kind == marks.HelmRelease && !slices.ContainsFunc(kept, func(k v1alpha1.HeldObject) bool { return k.Source == o.Source }) {
			if err := r.unsuspend(ctx, app, o); err != nil {
				return fmt.Errorf("releasing %s: %w", marks.Source(o.Source), err)
			}
		}
	}
	return nil
}

func (r *reconciler) unsuspend(ctx context.Context, app *v1alpha1.Application, o v1alpha1.HeldObject) error {
	if state.Resuming(&app.Status) {
		return r.Tools.Redeploy(ctx, marks.Source(o.Source), "resume-"+o.RollbackID)
	}
	return r.Tools.Unsuspend(ctx, marks.Source(o.Source))
}

// heldForOthers returns the objects that other applications hold. The cache only selects the applications to read:
// one whose rollback is under way may have added to its hold a moment ago.
func (r *reconciler) heldForOthers(ctx context.Context, app *v1alpha1.Application) ([]v1alpha1.HeldObject, error) {
	var cached v1alpha1.ApplicationList
	if err := r.cached.List(ctx, &cached, appcache.Outlines); err != nil {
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
		kept, _ := state.SplitResumed(other.Status.Hold)
		held = append(held, kept...)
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
