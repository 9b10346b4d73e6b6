package discovery

import (
	"context"
	"slices"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
)

// encode makes a snapshot of the objects in a namespace, after the given manifests.
func (r *reconciler) encode(ctx context.Context, rs *reconcileState, namespace string, generation int64, manifests []manifest) (_ snapshotter.Encoded, err error) {
	if rs.tooLarge() {
		return snapshotter.Encoded{}, snapshot.ErrTooLarge
	}
	owners, writers := map[string]string{}, map[string][]inventory.Writer{}
	for _, o := range rs.objects {
		if o.Owner != nil && o.Namespace == namespace {
			owners[o.Ref().String()] = o.Owner.String()
		}
		if o.Namespace == namespace {
			writers[o.Ref().String()] = o.Writers
		}
		if whole, read := rs.values[o]; o.Namespace == namespace && read {
			manifests = append(manifests, whole)
		} else if o.Namespace == namespace {
			manifests = append(manifests, o.Content())
		}
	}
	var keys snapshot.Keys
	if slices.ContainsFunc(manifests, func(m manifest) bool { return m.GetKind() == inventory.Secret }) {
		if keys, err = r.Archive.EnsureKeys(ctx); err != nil {
			return snapshotter.Encoded{}, err
		}
	}
	history := rs.app.Status.History
	s := &snapshot.Snapshot{Application: rs.app.Name, Namespace: namespace, Generation: generation, TakenAt: rs.now.UTC(), Owners: owners, Writers: writers}
	if err := s.Seal(manifests, keys); err != nil {
		return snapshotter.Encoded{}, err
	}
	ref, blob, err := r.Archive.Describe(s)
	for _, entry := range history.ChangeLog {
		if entry.Generation == s.Generation {
			ref.ChangeClass, ref.Severity = entry.ChangeClass, entry.Severity
		}
	}
	return snapshotter.Encoded{Ref: ref, Blob: blob}, err
}
