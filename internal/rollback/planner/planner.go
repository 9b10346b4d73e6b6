// Package planner works out what a rollback must do. The API server runs it to preview and authorize
// a rollback, and the controller runs it again before it writes.
package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/installation"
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

// A Request is what a rollback is asked to do.
type Request struct {
	IncludeSecrets, Prune bool
	// Spares says why pruning must leave an object, or returns "". It is needed only with Prune.
	Spares func(context.Context, v1alpha1.ResourceRef) (reason string, err error)
}

// A Plan is what a rollback will do.
type Plan struct {
	// Steps has a step for each object of the snapshot or of the installation, in the order in which to take them.
	Steps []Step
	// Notes says what concerns no single object.
	Notes []string
}

// Plan compares a snapshot with its installation.
func (p Planner) Plan(ctx context.Context, app *v1alpha1.Application, ref v1alpha1.SnapshotRef, request Request) (Plan, error) {
	stored, err := p.Archive.Load(ctx, ref)
	if err != nil {
		return Plan{}, err
	}
	steps, err := p.restoring(ctx, stored, ref.Namespace, request)
	if err != nil {
		return Plan{}, err
	}
	for _, object := range app.Status.ResourcesOf(ref.Installation()) {
		if slices.ContainsFunc(steps, func(s Step) bool { return s.Ref == object }) {
			continue
		}
		kind, listed := inventory.KindNamed(object.Kind)
		step := Step{Ref: object}
		if listed {
			step.Kind = inventory.KindIn(p.Reader.RESTMapper(), kind.GroupVersionKind())
			if err := p.read(ctx, &step); err != nil {
				return Plan{}, err
			}
		}
		step.decideLeftover(ref, request)
		steps = append(steps, step)
	}
	if err := p.spareNeeded(ctx, ref.Namespace, steps, request); err != nil {
		return Plan{}, err
	}
	if err := p.surround(ctx, ref.Namespace, steps); err != nil {
		return Plan{}, err
	}
	for i := range steps {
		if steps[i].Stored != nil {
			steps[i].decide(request.IncludeSecrets)
			steps[i].keepRenewed(app.Status.History, ref.Generation)
			if other, changed := installation.ChangedByAnother(&app.Status, ref, steps[i].Ref); changed && steps[i].Action == v1alpha1.ActionUpdate {
				steps[i].Withhold("it is shared, and a later change of " + installation.Describe(other) + " changed it too; roll that back to restore it")
			}
		}
	}
	slices.SortStableFunc(steps, func(a, b Step) int { return cmp.Compare(a.rank(), b.rank()) })
	return Plan{Steps: steps, Notes: notes(ref, steps)}, p.advise(ctx, ref.Namespace, steps)
}

// restoring returns a step for each object of a snapshot.
func (p Planner) restoring(ctx context.Context, stored *snapshot.Snapshot, namespace string, request Request) ([]Step, error) {
	manifests, keyErr := p.Archive.Unseal(ctx, stored)
	if keyErr != nil && !errors.Is(keyErr, snapshot.ErrKeyMissing) {
		return nil, keyErr
	}
	var steps []Step
	for _, manifest := range inventory.WithoutChurn(manifests) {
		step := Step{Ref: inventory.RefOf(manifest), Kind: inventory.KindIn(p.Reader.RESTMapper(), manifest.GroupVersionKind())}
		var err error
		if step.Stored, err = Normalize(step.Kind, manifest); err != nil || step.Kind.Custom && !inventory.IsCustom(step.Kind.Group) || step.Ref.Namespace != namespace {
			return nil, fmt.Errorf("%w: it holds %s", snapshot.ErrCorrupt, step.Ref)
		}
		step.Owner, step.Writers = stored.Owners[step.Ref.String()], stored.Writers[step.Ref.String()]
		step.addresses = stored.Addresses[step.Ref.String()]
		if step, err = p.Refresh(ctx, step, request.IncludeSecrets); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	for _, masked := range stored.Manifests {
		if ref := inventory.RefOf(masked); keyErr != nil && ref.Kind == inventory.Secret && ref.Namespace == namespace {
			steps = append(steps, Step{Ref: ref, Action: v1alpha1.ActionSkip, Message: keyErr.Error()})
		}
	}
	return steps, nil
}

// Normalize returns a stored manifest as Telark would write it today, so that it compares with a live object's.
func Normalize(kind inventory.Kind, manifest *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	typed, err := kind.Convert(manifest)
	if err != nil {
		return nil, err
	}
	return inventory.Manifest(kind, typed)
}

// rank puts an object after those that it may depend on, and deletes in the opposite order once all is written.
// An autoscaler is deleted first, or it would undo the restored replicas.
func (s Step) rank() int {
	kinds := len(inventory.Kinds)
	place := slices.IndexFunc(inventory.Kinds, func(kind inventory.Kind) bool { return kind.Name == s.Kind.Name })
	switch {
	case s.Deletes() && s.Kind.Name == inventory.HorizontalAutoscaler:
		return -1
	case s.Deletes():
		return 2*kinds - place
	case s.Stored == nil:
		return 2*kinds + 1
	case place < 0:
		return kinds
	}
	return place
}

// Refresh reads a step's object again. If the snapshot has the object, it decides anew.
func (p Planner) Refresh(ctx context.Context, step Step, includeSecrets bool) (Step, error) {
	err := p.read(ctx, &step)
	if err == nil && step.Stored != nil {
		step.decide(includeSecrets)
	}
	return step, err
}

func (p Planner) read(ctx context.Context, step *Step) error {
	live := step.Kind.New().(client.Object)
	err := p.Reader.Get(ctx, client.ObjectKey{Namespace: step.Ref.Namespace, Name: step.Ref.Name}, live)
	if step.Live, step.Current, step.unserved = nil, nil, meta.IsNoMatchError(err); err == nil {
		step.Live = live
		step.Owner = ""
		if owner := inventory.OwnerOf(live); owner.Name != "" {
			step.Owner = owner.String()
		}
		step.Current, err = inventory.Manifest(step.Kind, live)
	}
	if step.Kind.Custom && (apierrors.IsForbidden(err) || meta.IsNoMatchError(err)) {
		return fmt.Errorf("%w: %s needs its kind installed, and %s in the chart value applications.ownerKinds", ErrOutOfReach, step.Ref, step.Kind.GroupResource())
	}
	if err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
		return fmt.Errorf("reading %s: %w", step.Ref, err)
	}
	return nil
}

// CheckReach returns an error if the steps write nothing, although an object that an operator writes differs.
func CheckReach(steps []Step) error {
	i := slices.IndexFunc(steps, func(s Step) bool { return s.Action == v1alpha1.ActionSkip && s.Owner != "" })
	if i < 0 || slices.ContainsFunc(steps, Step.Changes) {
		return nil
	}
	return fmt.Errorf("%w: %s differs from the snapshot, but the operator of the %s writes it, and the snapshot has no other state of that to go back to",
		ErrOutOfReach, steps[i].Ref, steps[i].Owner)
}
