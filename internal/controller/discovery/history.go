package discovery

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// maxObjects keeps a status far below etcd's limit.
const maxObjects = 750

// The manifests of many kinds are handled alike, so they are not typed.
type manifest = *unstructured.Unstructured

// recordHistory adds what has changed to the history. It returns false if the pass has to wait.
func (r *reconciler) recordHistory(ctx context.Context, p *pass) (bool, error) {
	status := &p.app.Status
	reportCompleteness(p)
	if len(r.deltas(p)) > 0 {
		// The entry and its snapshot must describe the same values.
		if err := r.readValues(ctx, p); err != nil {
			return false, err
		}
	}
	deltas := r.deltas(p)
	r.findEarlier(ctx, p, deltas)
	if known, err := r.attribute(ctx, p, deltas); err != nil || !known {
		return false, err
	}

	rollbackID := attributeToRollback(p, deltas)
	health, transition, deadline := change.Assess(status.Health, p.objects, slices.ContainsFunc(deltas, touchesWorkload), p.now)
	p.wakeAt(deadline)
	if len(deltas) > 0 || transition.Happened() {
		var entry v1alpha1.ChangeLogEntry
		if status.History.Generation == 0 {
			entry, health.Incident = change.Initial(deltas), "" // The next pass records an incident.
		} else {
			entry = change.Classify(deltas, max(len(p.objects), len(status.Fingerprints)), transition)
		}
		entry.RollbackID = rollbackID
		r.append(ctx, p, entry, deltas)
	}
	status.Health, status.Fingerprints = health, map[string]string{}
	for _, o := range p.objects {
		status.Fingerprints[o.Ref().String()] = string(o.Fingerprint())
	}
	return true, nil
}

func touchesWorkload(d change.Delta) bool { return d.After != nil && d.After.Workload != nil }

func (r *reconciler) append(ctx context.Context, p *pass, entry v1alpha1.ChangeLogEntry, deltas []change.Delta) {
	status := &p.app.Status
	for _, snapshot := range status.Snapshots {
		if len(deltas) == 0 || snapshot.Namespace == deltas[0].Ref.Namespace {
			entry.SnapshotBefore = snapshot.ID
		}
	}
	if i := slices.IndexFunc(deltas, func(d change.Delta) bool { return d.After != nil && d.After.Source.Tool() != "" }); i >= 0 {
		entry.Revision = r.Tools.Revision(ctx, deltas[i].After.Source, entry.ChangedBy)
	}
	change.Append(status, entry, p.now)
	p.entry = &status.History.ChangeLog[len(status.History.ChangeLog)-1]
	// Health and autoscalers take no snapshot, so that they cannot push out the last good one.
	if slices.ContainsFunc(deltas, func(d change.Delta) bool { return !autoscaled(d, p.objects) }) {
		status.History.PendingSnapshot = status.History.Generation
	}
}

// deltas compares the objects with the fingerprints in the status.
func (r *reconciler) deltas(p *pass) []change.Delta {
	var deltas []change.Delta
	unseen := maps.Clone(p.app.Status.Fingerprints)
	for _, o := range p.objects {
		key := o.Ref().String()
		if was := inventory.Fingerprint(unseen[key]); was.Differs(o.Fingerprint()) {
			deltas = append(deltas, change.Delta{Ref: o.Ref(), Was: was, After: o})
		}
		delete(unseen, key)
	}
	for _, key := range slices.Sorted(maps.Keys(unseen)) {
		if parts := strings.SplitN(key, "/", 3); len(parts) == 3 {
			ref := v1alpha1.ResourceRef{Namespace: parts[0], Kind: parts[1], Name: parts[2]}
			deltas = append(deltas, change.Delta{Ref: ref, Was: inventory.Fingerprint(unseen[key]), Left: r.index.exists(ref)})
		}
	}
	return deltas
}

// readValues reads the ConfigMaps and Secrets, whose values are not cached. They may be newer than
// the index, and then they are what the pass records.
func (r *reconciler) readValues(ctx context.Context, p *pass) error {
	if p.values != nil {
		return nil
	}
	p.values = map[*inventory.Object]manifest{}
	var current []*inventory.Object
	for _, o := range p.objects {
		if o.HoldsValues() {
			fresh, whole, err := r.readLive(ctx, o.Kind, o.Ref())
			if apierrors.IsNotFound(err) {
				continue
			} else if err != nil {
				return err
			}
			o, p.values[fresh] = fresh, whole
		}
		current = append(current, o)
	}
	p.objects = current
	return nil
}

func (r *reconciler) readLive(ctx context.Context, kind inventory.Kind, ref v1alpha1.ResourceRef) (*inventory.Object, manifest, error) {
	live := kind.New().(client.Object)
	if err := r.live.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, live); err != nil {
		return nil, nil, err
	}
	o, err := r.Parser.Parse(kind, live)
	if err != nil {
		return nil, nil, err
	}
	whole, err := inventory.Manifest(kind, live)
	return o, whole, err
}

// findEarlier sets each delta's Before, from memory or else from the last snapshot. Without either
// a change is still recorded, with less detail.
func (r *reconciler) findEarlier(ctx context.Context, p *pass, deltas []change.Delta) {
	remembered, stored := r.recall(p.app.Name).objects, map[string]map[string]*inventory.Object{}
	for i := range deltas {
		d := &deltas[i]
		wanted, _ := d.Was.Split()
		matches := func(o *inventory.Object) bool { return o != nil && o.Digest == wanted }
		if d.Before = remembered[d.Ref.String()]; d.Was == "" || matches(d.Before) {
			continue
		}
		if _, tried := stored[d.Ref.Namespace]; !tried {
			objects, err := r.lastSnapshot(ctx, p.app, d.Ref.Namespace)
			if stored[d.Ref.Namespace] = byRef(objects); err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "A change is recorded without its details")
			}
		}
		if d.Before = stored[d.Ref.Namespace][d.Ref.String()]; !matches(d.Before) {
			d.Before = nil
		}
	}
}

func (r *reconciler) lastSnapshot(ctx context.Context, app *v1alpha1.Application, namespace string) ([]*inventory.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	for _, ref := range slices.Backward(app.Status.Snapshots) {
		if ref.Namespace != namespace {
			continue
		}
		manifests, err := r.Archive.Manifests(ctx, ref)
		var objects []*inventory.Object
		for _, m := range manifests {
			o, err := r.Parser.ParseManifest(m)
			if err != nil {
				return nil, err
			}
			objects = append(objects, o)
		}
		return objects, err
	}
	return nil, nil
}
