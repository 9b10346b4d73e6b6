package rollback

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/policy"
	"github.com/telark/apiserver/internal/restore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// hold stops the GitOps tools before anything is written. It lists an object in the status before it
// holds it, so that no crash leaves a hold that nobody can lift. A Kustomization is held by the
// write itself, which marks the object.
func (x *execution) hold(ctx context.Context) error {
	var added []v1alpha1.HeldObject
	for _, step := range x.steps {
		if step.Writes() && step.Source().Tool() != "" && !restore.Held(x.app.Status.Hold, step.Ref) {
			source := x.Tools.Locate(step.Source())
			added = append(added, v1alpha1.HeldObject{ResourceRef: step.Ref, APIVersion: step.Kind.CustomAPIVersion(), Tool: source.Tool(), Source: v1alpha1.ResourceRef(source), RollbackID: x.record.ID})
		}
	}
	if err := x.suspend(ctx, added, client.DryRunAll); err != nil {
		return err
	}
	if len(added) > 0 {
		if err := updateStatus(ctx, x.Live, x.app, func() {
			if x.app.Status.Hold == nil {
				x.app.Status.Hold = &v1alpha1.Hold{Since: metav1.Now()}
			}
			hold := x.app.Status.Hold
			hold.By, hold.Reason, hold.Objects = x.record.TriggeredBy, x.record.Reason, append(hold.Objects, added...)
		}); err != nil {
			return err
		}
	}
	if err := x.suspend(ctx, heldObjects(x.app.Status.Hold)); err != nil {
		return err
	}
	return x.holdFromArgoCD(ctx, x.app)
}

func heldObjects(hold *v1alpha1.Hold) []v1alpha1.HeldObject {
	if hold == nil {
		return nil
	}
	return hold.Objects
}

// oneForEachSource drops the objects whose source an earlier one has.
func oneForEachSource(objects []v1alpha1.HeldObject) []v1alpha1.HeldObject {
	seen := map[v1alpha1.ResourceRef]bool{}
	return slices.DeleteFunc(slices.Clone(objects), func(o v1alpha1.HeldObject) bool {
		repeated := seen[o.Source]
		seen[o.Source] = true
		return repeated
	})
}

func (r *reconciler) suspend(ctx context.Context, objects []v1alpha1.HeldObject, options ...client.ApplyOption) error {
	for _, o := range oneForEachSource(objects) {
		if o.Source.Kind == gitops.HelmRelease {
			if err := r.Tools.Suspend(ctx, gitops.Source(o.Source), o.Namespace, options...); err != nil {
				return err
			}
		}
	}
	return nil
}

// holdFromArgoCD makes the application's policies those that its hold calls for, and returns
// errWaiting until they are in effect.
func (r *reconciler) holdFromArgoCD(ctx context.Context, app *v1alpha1.Application) error {
	desired := r.renderHold(app)
	for _, rendered := range desired {
		if _, err := r.installer.Install(ctx, rendered); err != nil {
			return err
		}
		if inEffect, err := r.installer.InEffect(ctx, rendered); err != nil {
			return err
		} else if !inEffect {
			return errWaiting
		}
	}
	installed, err := r.installer.Installed(ctx, policy.HoldLabels(app.Name))
	for _, name := range installed {
		if !slices.ContainsFunc(desired, func(d policy.Rendered) bool { return d.Policy.Name == name }) {
			err = errors.Join(err, r.installer.Remove(ctx, name))
		}
	}
	return err
}

func (r *reconciler) renderHold(app *v1alpha1.Application) []policy.Rendered {
	var refs []v1alpha1.ResourceRef
	for _, o := range heldObjects(app.Status.Hold) {
		if o.Tool == gitops.ArgoCD {
			refs = append(refs, o.ResourceRef)
		}
	}
	return r.Platform.RenderHold(app.Name, refs)
}

// releaseUnwritten returns the hold without the objects that a rollback held and then did not write.
func (r *reconciler) releaseUnwritten(ctx context.Context, app *v1alpha1.Application, record *v1alpha1.RollbackRecord) (*v1alpha1.Hold, error) {
	var kept, released []v1alpha1.HeldObject
	for _, o := range heldObjects(app.Status.Hold) {
		written := slices.ContainsFunc(record.Results, func(r v1alpha1.RollbackResult) bool {
			// A write that failed may have landed all the same.
			return r.ResourceRef == o.ResourceRef && (r.FingerprintAfter != "" || r.Outcome == v1alpha1.OutcomeFailed)
		})
		if o.RollbackID == record.ID && !written {
			released = append(released, o)
		} else {
			kept = append(kept, o)
		}
	}
	if err := r.releaseFromFlux(ctx, app, released, kept); err != nil || len(kept) == 0 {
		return nil, err
	}
	hold := app.Status.Hold.DeepCopy()
	hold.Objects = kept
	return hold, nil
}

// releaseFromFlux leaves a HelmRelease suspended while anything else is held from it.
func (r *reconciler) releaseFromFlux(ctx context.Context, app *v1alpha1.Application, released, kept []v1alpha1.HeldObject) error {
	var all v1alpha1.ApplicationList
	if len(released) > 0 {
		if err := r.Live.List(ctx, &all, client.InNamespace(r.Namespace)); err != nil {
			return err
		}
	}
	for _, other := range all.Items {
		if hold := other.Status.Hold; other.Name != app.Name && hold != nil && hold.ResumedBy == "" {
			kept = append(slices.Clip(kept), hold.Objects...)
		}
	}
	for _, o := range released {
		var err error
		switch o.Source.Kind {
		case gitops.Kustomization:
			if !restore.Held(&v1alpha1.Hold{Objects: kept}, o.ResourceRef) {
				err = r.unmark(ctx, o)
			}
		case gitops.HelmRelease:
			if !slices.ContainsFunc(kept, func(k v1alpha1.HeldObject) bool { return k.Source == o.Source }) {
				err = r.Tools.Unsuspend(ctx, gitops.Source(o.Source))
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
		if !gitops.Unmark(obj.Annotations) {
			return nil
		}
		return r.writer.Patch(ctx, obj, patch)
	}))
}

// resume lifts the hold, and wakes the tools once nothing would refuse them.
func (r *reconciler) resume(ctx context.Context, app *v1alpha1.Application) error {
	hold := app.Status.Hold.DeepCopy()
	if conditions.Has(app, v1alpha1.ConditionRollbackReverted) { // What the tool does next is no reversion.
		if err := updateStatus(ctx, r.Live, app, func() { conditions.Delete(app, v1alpha1.ConditionRollbackReverted) }); err != nil {
			return err
		}
	}
	for _, rendered := range r.renderHold(app) {
		if gone, err := r.installer.Retire(ctx, rendered.Policy.Name); err != nil {
			return err
		} else if !gone {
			return errWaiting
		}
	}
	if err := r.releaseFromFlux(ctx, app, hold.Objects, nil); err != nil {
		return err
	}
	for _, o := range oneForEachSource(hold.Objects) {
		if err := r.Tools.Wake(ctx, gitops.Source(o.Source)); apierrors.IsForbidden(err) {
			r.Events.Warn(app, "NotWoken", fmt.Sprintf("%s is left to try again by itself; waking it needs the chart value gitops.%s.allowPatch", gitops.Source(o.Source), o.Tool))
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
