package discovery

import (
	"context"
	"slices"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

type encoded struct {
	ref  v1alpha1.SnapshotRef
	blob []byte
}

// encode makes a snapshot of the objects in a namespace, after the given manifests.
func (r *reconciler) encode(ctx context.Context, p *reconcileState, namespace string, generation int64, manifests []manifest) (_ encoded, err error) {
	if p.tooLarge() {
		return encoded{}, snapshot.ErrTooLarge
	}
	owners := map[string]string{}
	for _, o := range p.objects {
		if o.Owner != nil && o.Namespace == namespace {
			owners[o.Ref().String()] = o.Owner.String()
		}
		if whole, read := p.values[o]; o.Namespace == namespace && read {
			manifests = append(manifests, whole)
		} else if o.Namespace == namespace {
			manifests = append(manifests, o.Content())
		}
	}
	var keys snapshot.Keys
	if slices.ContainsFunc(manifests, func(m manifest) bool { return m.GetKind() == inventory.Secret }) {
		if keys, err = r.Archive.EnsureKeys(ctx); err != nil {
			return encoded{}, err
		}
	}
	history := p.app.Status.History
	s := &snapshot.Snapshot{Application: p.app.Name, Namespace: namespace, Generation: generation, TakenAt: p.now.UTC(), Owners: owners}
	if err := s.Seal(manifests, keys); err != nil {
		return encoded{}, err
	}
	ref, blob, err := r.Archive.Describe(s)
	for _, entry := range history.ChangeLog {
		if entry.Generation == s.Generation {
			ref.ChangeClass, ref.Severity = entry.ChangeClass, entry.Severity
		}
	}
	return encoded{ref, blob}, err
}
