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
	added, err := x.toHold(ctx)
	if err != nil {
		return err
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
	return x.syncHoldPolicies(ctx, x.app)
}

// toHold returns the objects that the installation does not hold yet. Those include an object that needs no write
// because another installation's rollback has restored it: resuming that one must not undo this one.
func (x *execution) toHold(ctx context.Context) ([]v1alpha1.HeldObject, error) {
	others, err := x.heldForOthers(ctx, x.app)
	if err != nil {
		return nil, err
	}
	own := state.HeldObjects(x.app.Status.Hold)
	all := &v1alpha1.Hold{Objects: slices.Concat(own, others)}
	var added []v1alpha1.HeldObject
	for _, step := range x.steps {
		needed := step.Changes() || step.Action == v1alpha1.ActionNone && state.Held(all, step.Ref)
		listed := slices.ContainsFunc(own, func(o v1alpha1.HeldObject) bool { return o.ResourceRef == step.Ref && o.Release == x.record.Release })
		if !needed || listed {
			continue
		}
		source := x.Tools.Locate(step.Source())
		if source.Tool() == "" {
			continue
		}
		added = append(added, v1alpha1.HeldObject{
			ResourceRef: step.Ref, APIVersion: step.Kind.CustomAPIVersion(), Release: x.record.Release,
			Tool: source.Tool(), Source: v1alpha1.ResourceRef(source), RollbackID: x.record.ID,
		})
	}
	return added, nil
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

// syncHoldPolicies installs the admission policies that the hold needs, and removes those that it does not.
// It returns errWaiting until they are in effect.
func (r *reconciler) syncHoldPolicies(ctx context.Context, app *v1alpha1.Application) error {
	kept, _ := state.SplitResumed(app.Status.Hold)
	desired := r.Platform.RenderHold(app.Name, kept)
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
