package rollback

import (
	"context"
	"errors"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// hold stops the GitOps tools before anything is written. It lists each object in the status first, so that
// a resume can find it even after a crash. An object of a Kustomization needs no more here: the rollback's
// write adds the annotation that makes Flux skip it.
func (x *execution) hold(ctx context.Context) error {
	var added []v1alpha1.HeldObject
	for _, step := range x.steps {
		if step.Writes() && step.Source().Tool() != "" && !state.Held(x.app.Status.Hold, step.Ref) {
			source := x.Tools.Locate(step.Source())
			added = append(added, v1alpha1.HeldObject{ResourceRef: step.Ref, APIVersion: step.Kind.CustomAPIVersion(), Tool: source.Tool(), Source: v1alpha1.ResourceRef(source), RollbackID: x.record.ID})
		}
	}
	if err := x.suspend(ctx, added, client.DryRunAll); err != nil {
		return err
	}
	if len(added) > 0 {
		extend := func() { state.ExtendHold(&x.app.Status, x.record, added, x.Clock.Now()) }
		if err := updateStatus(ctx, x.Live, x.app, extend); err != nil {
			return err
		}
	}
	if err := x.suspend(ctx, state.HeldObjects(x.app.Status.Hold)); err != nil {
		return err
	}
	return x.holdFromArgoCD(ctx, x.app)
}

// oneForEachSource keeps the first object of each source.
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
		if o.Source.Kind == marks.HelmRelease {
			if err := r.Tools.Suspend(ctx, marks.Source(o.Source), o.Namespace, options...); err != nil {
				return err
			}
		}
	}
	return nil
}

// holdFromArgoCD installs the admission policies that the hold needs, and removes those that it does not.
// It returns errWaiting until they are in effect.
func (r *reconciler) holdFromArgoCD(ctx context.Context, app *v1alpha1.Application) error {
	desired := r.renderHold(app)
	for _, rendered := range desired {
		if _, err := r.Policies.Install(ctx, rendered); err != nil {
			return err
		}
		if inEffect, err := r.Policies.InEffect(ctx, rendered); err != nil {
			return err
		} else if !inEffect {
			return errWaiting
		}
	}
	installed, err := r.Policies.Installed(ctx, policy.HoldLabels(app.Name))
	for _, name := range installed {
		if !policy.Includes(desired, name) {
			err = errors.Join(err, r.Policies.Remove(ctx, name))
		}
	}
	return err
}

func (r *reconciler) renderHold(app *v1alpha1.Application) []policy.Rendered {
	var refs []v1alpha1.ResourceRef
	for _, o := range state.HeldObjects(app.Status.Hold) {
		if o.Tool == marks.ArgoCD {
			refs = append(refs, o.ResourceRef)
		}
	}
	return r.Platform.RenderHold(app.Name, refs)
}
