// Package planner works out what a rollback must do. The API server runs it to preview and authorize
// a rollback, and the controller runs it again before it writes.
package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ErrOutOfReach means that the rollback would have to write a custom resource, and Telark cannot.
var ErrOutOfReach = errors.New("the rollback cannot reach what owns the application")

// Planner compares snapshots with the cluster.
type Planner struct {
	// Reader is not cached.
	Reader  client.Client
	Archive *snapshotstore.Archive
}

// Plan returns a step for each object of the snapshot, with dependencies first. Steps for the objects that the
// application has gained since follow.
func (p Planner) Plan(ctx context.Context, app *v1alpha1.Application, ref v1alpha1.SnapshotRef, includeSecrets bool) ([]Step, error) {
	stored, err := p.Archive.Load(ctx, ref)
	if err != nil {
		return nil, err
	}
	manifests, keyErr := p.Archive.Unseal(ctx, stored)
	if keyErr != nil && !errors.Is(keyErr, snapshot.ErrKeyMissing) {
		return nil, keyErr
	}
	autoscaled, err := p.autoscaled(ctx, ref.Namespace, manifests)
	if err != nil {
		return nil, err
	}
	var steps []Step
	for _, manifest := range manifests {
		step := Step{Ref: inventory.RefOf(manifest), Target: manifest}
		kind := inventory.KindIn(p.Reader.RESTMapper(), manifest.GroupVersionKind())
		if kind.Custom && !inventory.IsCustom(kind.Group) || step.Ref.Namespace != ref.Namespace {
			return nil, fmt.Errorf("%w: it holds %s", snapshot.ErrCorrupt, step.Ref)
		}
		step.Owner, step.Writers = stored.Owners[step.Ref.String()], stored.Writers[step.Ref.String()]
		step.Kind, step.Autoscaled = kind, autoscaled[inventory.Local{Kind: kind.Name, Name: step.Ref.Name}]
		if step, err = p.Refresh(ctx, step, includeSecrets); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	slices.SortStableFunc(steps, func(a, b Step) int {
		return cmp.Compare(uint(slices.Index(inventory.Kinds, a.Kind)), uint(slices.Index(inventory.Kinds, b.Kind))) // Custom kinds come last.
	})

	add := func(object v1alpha1.ResourceRef, action v1alpha1.RestoreAction, message string) {
		if object.Namespace == ref.Namespace && !slices.ContainsFunc(steps, func(s Step) bool { return s.Ref == object }) {
			steps = append(steps, Step{Ref: object, Action: action, Message: message})
		}
	}
	for _, masked := range stored.Manifests {
		add(inventory.RefOf(masked), v1alpha1.ActionSkip, fmt.Sprint(keyErr))
	}
	for _, object := range app.Status.ResourcesOf(ref.Installation()) {
		add(object, v1alpha1.ActionLeave, "it is not in the snapshot; delete it yourself if it should go")
	}
	return steps, nil
}

// Refresh reads a step's object again, and decides anew.
func (p Planner) Refresh(ctx context.Context, step Step, includeSecrets bool) (Step, error) {
	live := step.Kind.New().(client.Object)
	err := p.Reader.Get(ctx, client.ObjectKey{Namespace: step.Ref.Namespace, Name: step.Ref.Name}, live)
	if step.Live, step.Current, step.Target = nil, nil, step.Target.DeepCopy(); err == nil {
		step.Live = live
		step.Owner = ""
		if owner := inventory.OwnerOf(live); owner.Name != "" {
			step.Owner = owner.String()
		}
		step.Current, err = inventory.Manifest(step.Kind, live)
	}
	if step.Kind.Custom && (apierrors.IsForbidden(err) || meta.IsNoMatchError(err)) {
		return step, fmt.Errorf("%w: %s needs its kind installed, and %s in the chart value applications.ownerKinds", ErrOutOfReach, step.Ref, step.Kind.GroupResource())
	}
	if err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
		return step, fmt.Errorf("reading %s: %w", step.Ref, err)
	}
	step.decide(includeSecrets)
	return step, nil
}

// autoscaled returns the workloads that will have an autoscaler after the rollback.
func (p Planner) autoscaled(ctx context.Context, namespace string, manifests []*unstructured.Unstructured) (map[inventory.Local]bool, error) {
	var live autoscalingv2.HorizontalPodAutoscalerList
	err := p.Reader.List(ctx, &live, client.InNamespace(namespace))
	targets := map[inventory.Local]bool{}
	for _, autoscaler := range live.Items {
		targets[inventory.Local{Kind: autoscaler.Spec.ScaleTargetRef.Kind, Name: autoscaler.Spec.ScaleTargetRef.Name}] = true
	}
	for _, manifest := range manifests {
		if target, ok, _ := unstructured.NestedStringMap(manifest.Object, "spec", "scaleTargetRef"); ok {
			targets[inventory.Local{Kind: target["kind"], Name: target["name"]}] = true
		}
	}
	return targets, err
}

// CheckReach returns an error if the steps write nothing, although an object that an operator writes differs.
func CheckReach(steps []Step) error {
	i := slices.IndexFunc(steps, func(s Step) bool { return s.Action == v1alpha1.ActionSkip && s.Owner != "" })
	if i < 0 || slices.ContainsFunc(steps, Step.Writes) {
		return nil
	}
	return fmt.Errorf("%w: %s differs from the snapshot, but the operator of the %s writes it, and the snapshot has no other state of that to go back to",
		ErrOutOfReach, steps[i].Ref, steps[i].Owner)
}
