package discovery

import (
	"context"
	"slices"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// encode makes a snapshot of an installation's objects, and of any more manifests.
func (r *reconciler) encode(ctx context.Context, rs *reconcileState, name v1alpha1.Installation, generation int64, more []manifest) (snapshotter.Encoded, error) {
	manifests, err := r.manifestsOf(ctx, rs.members[name])
	if err != nil {
		return snapshotter.Encoded{}, err
	}
	manifests = append(manifests, more...)
	s := &snapshot.Snapshot{
		Application: rs.app.Name, Namespace: name.Namespace, Release: name.Release, Generation: generation, TakenAt: rs.now.UTC(),
		Owners: map[string]string{}, Writers: map[string][]inventory.Writer{}, Addresses: map[string]*inventory.Addresses{},
		MaxParts: snapshotter.RoomForParts(rs.app.Status.Snapshots),
	}
	for _, o := range rs.members[name] {
		s.Writers[o.Ref().String()] = o.Writers
		if o.Addresses != nil {
			s.Addresses[o.Ref().String()] = o.Addresses
		}
		if o.Owner != nil {
			s.Owners[o.Ref().String()] = o.Owner.String()
		}
	}
	var keys snapshot.Keys
	hasParts := slices.ContainsFunc(rs.members[name], func(o *inventory.Object) bool { return o.Size >= snapshot.MinPartBytes })
	if hasParts || slices.ContainsFunc(manifests, func(m manifest) bool { return m.GetKind() == inventory.Secret }) {
		if keys, err = r.Archive.EnsureKeys(ctx); err != nil {
			return snapshotter.Encoded{}, err
		}
	}
	if err := s.Seal(manifests, keys); err != nil {
		return snapshotter.Encoded{}, err
	}
	ref, blob, err := r.Archive.Describe(s)
	ref.InventoryVersion = inventory.Version
	for _, entry := range rs.app.Status.History.ChangeLog {
		if entry.Generation == s.Generation {
			ref.ChangeClass, ref.Severity = entry.ChangeClass, entry.Severity
		}
	}
	return snapshotter.Encoded{Ref: ref, Blob: blob, Parts: s.Parts}, err
}
