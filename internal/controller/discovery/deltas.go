package discovery

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// deltas compares the objects with the fingerprints in the status.
func (r *reconciler) deltas(rs *reconcileState) []change.Delta {
	var deltas []change.Delta
	unseen := maps.Clone(rs.app.Status.Fingerprints)
	for _, o := range rs.objects {
		key := o.Ref().String()
		if was := inventory.Fingerprint(unseen[key]); was.Differs(o.Fingerprint()) {
			deltas = append(deltas, change.Delta{Ref: o.Ref(), Was: was, After: o, Adopted: was == "" && newlyTracked(&rs.app.Status, o)})
		}
		delete(unseen, key)
	}
	for _, key := range slices.Sorted(maps.Keys(unseen)) {
		if parts := strings.SplitN(key, "/", 3); len(parts) == 3 {
			ref := v1alpha1.ResourceRef{Namespace: parts[0], Kind: parts[1], Name: parts[2]}
			now := r.cluster.Lookup(ref)
			deltas = append(deltas, change.Delta{Ref: ref, Was: inventory.Fingerprint(unseen[key]), Left: now != nil, Adopted: newlyLeftOut(rs, ref, now)})
		}
	}
	return deltas
}

// findEarlier sets each delta's Before, from memory or else from the last snapshot. Without either
// a change is still recorded, with less detail.
func (r *reconciler) findEarlier(ctx context.Context, rs *reconcileState, deltas []change.Delta) {
	remembered, stored := r.recall(rs.app.Name).objects, map[string]state.Objects{}
	for i := range deltas {
		d := &deltas[i]
		wanted, _ := d.Was.Split()
		matches := func(o *inventory.Object) bool { return o != nil && o.Digest == wanted }
		if d.Before = remembered[d.Ref.String()]; d.Was == "" || matches(d.Before) {
			continue
		}
		if _, tried := stored[d.Ref.Namespace]; !tried {
			objects, err := r.lastSnapshots(ctx, &rs.app.Status, d.Ref.Namespace)
			if stored[d.Ref.Namespace] = objects; err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "A change is recorded without its details")
			}
		}
		if d.Before = stored[d.Ref.Namespace][d.Ref.String()]; !matches(d.Before) {
			d.Adopted = d.Adopted || d.After == nil && d.Before != nil && newlyLeftOut(rs, d.Ref, d.Before)
			d.Before = nil
		}
	}
}

// lastSnapshots returns the objects of each installation's last snapshot in a namespace. Where installations share an
// object, the later snapshot's counts.
func (r *reconciler) lastSnapshots(ctx context.Context, status *v1alpha1.ApplicationStatus, namespace string) (state.Objects, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	var (
		objects []*inventory.Object
		failed  error
	)
	for _, ref := range status.Snapshots {
		if ref.Namespace != namespace || installation.Latest(status, ref.Installation()).ID != ref.ID {
			continue
		}
		manifests, err := r.Archive.Manifests(ctx, ref)
		failed = errors.Join(failed, err)
		for _, m := range manifests {
			o, err := r.Parser.ParseManifest(m)
			if err != nil {
				return nil, err
			}
			objects = append(objects, o)
		}
	}
	return byRef(objects), failed
}
