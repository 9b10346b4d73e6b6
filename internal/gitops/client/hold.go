package client

import (
	"cmp"
	"context"
	"fmt"

	"github.com/fluxcd/pkg/apis/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
)

const holdOwner = "telark-hold"

// Suspend suspends a HelmRelease that deploys to the namespace, if it exists. It also makes the HelmRelease's
// Kustomization skip it. Otherwise "suspend: false" in Git would undo the suspension.
func (t Tools) Suspend(ctx context.Context, release marks.Source, namespace string, options ...client.ApplyOption) error {
	live, err := t.get(ctx, release)
	if live == nil {
		return err
	}
	// The release's name comes from a label, which anyone who edits the object can point at another team's release.
	target, _, _ := unstructured.NestedString(live.Object, "spec", "targetNamespace")
	if target = cmp.Or(target, release.Namespace); target != namespace {
		return apierrors.NewBadRequest(fmt.Sprintf("%s deploys to %s, so a rollback in %s may not suspend it", release, target, namespace))
	}
	held := t.object(release)
	held.SetUID(live.GetUID())
	held.SetAnnotations(map[string]string{marks.ReconcileAnnotation: marks.Disabled})
	held.Object["spec"] = map[string]any{"suspend": true}
	err = t.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(held), append(options, client.FieldOwner(holdOwner), client.ForceOwnership)...)
	if apierrors.IsForbidden(err) {
		return fmt.Errorf("suspending %s needs the chart value gitops.flux.allowPatch: %w", release, err)
	}
	return err
}

// Unsuspend releases Telark's fields of a HelmRelease. A field that a person also set keeps its value.
func (t Tools) Unsuspend(ctx context.Context, release marks.Source) error {
	return t.unsuspend(ctx, release, nil)
}

// Redeploy is like Unsuspend, and also forces an upgrade. Without drift detection, helm-controller would find the
// release unchanged and leave the rollback in place. It is one write, because a suspended HelmRelease uses up a request.
// Each token forces one upgrade, however often it is sent.
func (t Tools) Redeploy(ctx context.Context, release marks.Source, token string) error {
	return t.unsuspend(ctx, release, map[string]string{meta.ReconcileRequestAnnotation: token, meta.ForceRequestAnnotation: token})
}

func (t Tools) unsuspend(ctx context.Context, release marks.Source, annotations map[string]string) error {
	live, err := t.get(ctx, release)
	if live == nil {
		return err
	}
	rest := t.object(release)
	rest.SetUID(live.GetUID())
	rest.SetAnnotations(annotations)
	return t.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(rest), client.FieldOwner(holdOwner), client.ForceOwnership)
}

// get returns nil where the source, or its tool, does not exist.
func (t Tools) get(ctx context.Context, source marks.Source) (*unstructured.Unstructured, error) {
	obj := t.object(source)
	if err := t.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj); apimeta.IsNoMatchError(err) {
		return nil, nil
	} else if err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return obj, nil
}
