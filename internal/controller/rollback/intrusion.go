package rollback

import (
	"context"
	"errors"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An intrusion is someone else's write during a rollback. Going on could overwrite it before it is in any snapshot.
type intrusion struct {
	ref  v1alpha1.ResourceRef
	what string
}

func (i intrusion) Error() string {
	return fmt.Sprintf("%s was %s during the rollback, which stopped so that this is not lost; see the history, and ask again if you still want it", i.ref, i.what)
}

func (intrusion) Unwrap() error { return errFinal }

func isIntrusion(err error) bool { return errors.As(err, new(intrusion)) }

// watched reports whether a change to a step's object stops the rollback.
// An operator rewrites its objects when their owner is restored, and Jobs come and go by themselves.
// A Secret that programs renew matters only if the rollback was asked to change it.
func watched(step planner.Step, requested v1alpha1.RestoreAction) bool {
	if secret, ok := step.Live.(*corev1.Secret); ok && inventory.Rotates(secret) && outcomes[requested] == "" {
		return false
	}
	return step.Kind.Name != "" && step.Kind.Name != inventory.Job && step.Owner == ""
}

// compare returns an intrusion unless a step's object is as expected. Nil means that it should not exist.
func compare(step planner.Step, expected *unstructured.Unstructured) error {
	switch {
	case expected == nil && step.Gone():
		return nil
	case expected == nil:
		return intrusion{step.Ref, "created"}
	case step.Live == nil:
		return intrusion{step.Ref, "deleted"}
	case len(step.Deviation(expected)) > 0:
		return intrusion{step.Ref, "changed"}
	}
	return nil
}

// reread reads a step's object again, and compares it with what is expected.
func (x *execution) reread(ctx context.Context, step planner.Step, expected *unstructured.Unstructured) (planner.Step, error) {
	fresh, err := x.planner.Refresh(ctx, step, x.record.IncludeSecrets)
	if err != nil {
		return fresh, err
	}
	if fresh.Stamped = step.Stamped; fresh.Terminating() {
		return fresh, intrusion{step.Ref, "deleted"}
	}
	return fresh, compare(fresh, expected)
}

// recordedSinceRequest reports whether the installation has had a change, and not just churn, while the rollback was pending.
func (x *execution) recordedSinceRequest() bool {
	in := x.app.Status.InstallationNamed(x.record.Installation())
	return in != nil && in.ChangedAt != nil && !in.ChangedAt.Before(&x.record.TriggeredAt)
}

// A startingPoint is the state that snapshotBefore has.
type startingPoint struct {
	parser inventory.Parser
	// fingerprints are those of the start, because discovery records nothing of the installation during a rollback.
	fingerprints map[string]string
	manifests    func() (map[v1alpha1.ResourceRef]*unstructured.Unstructured, error)
}

func (x *execution) startingPoint(ctx context.Context) startingPoint {
	return startingPoint{x.Parser, x.app.Status.Fingerprints, sync.OnceValues(func() (map[v1alpha1.ResourceRef]*unstructured.Unstructured, error) {
		ref, listed := x.snapshot(x.record.SnapshotBefore)
		if !listed {
			return nil, nil
		}
		manifests, err := x.Archive.Manifests(ctx, ref)
		if err != nil && !errors.Is(err, snapshot.ErrKeyMissing) {
			return nil, err
		}
		byRef := map[v1alpha1.ResourceRef]*unstructured.Unstructured{}
		for _, manifest := range manifests {
			byRef[inventory.RefOf(manifest)] = manifest
		}
		return byRef, nil
	})}
}

// check returns an intrusion if a step's object has changed since the start.
func (p startingPoint) check(step planner.Step, requested v1alpha1.RestoreAction) error {
	was, tracked := p.fingerprints[step.Ref.String()]
	switch {
	case !watched(step, requested), !tracked && requested != v1alpha1.ActionUpdate && requested != v1alpha1.ActionCreate:
		return nil
	case tracked && (step.Live == nil || step.Gone() && requested == v1alpha1.ActionDelete):
		return intrusion{step.Ref, "deleted"}
	case step.Live == nil:
		return nil
	}
	if now, err := p.parser.Parse(step.Kind, step.Live); err != nil || string(now.Fingerprint()) == was {
		return err
	}
	manifests, err := p.manifests()
	if err != nil {
		return err
	}
	if manifests[step.Ref] == nil {
		return intrusion{step.Ref, "changed"}
	}
	before, err := planner.Normalize(step.Kind, manifests[step.Ref])
	if err != nil {
		return err
	}
	return compare(step, before)
}
