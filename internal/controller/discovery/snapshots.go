package discovery

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/snapshot"
	"github.com/telark/apiserver/internal/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// A first try must not hold up the entry that it belongs to; a second may take its time.
	firstTry, laterTries = 700 * time.Millisecond, 30 * time.Second
	retryInterval        = 3 * time.Second
	// maxSnapshots caps the list in a status, for an application in many namespaces.
	maxSnapshots = 500
)

// keepSnapshots takes the snapshot that is due, drops those past their retention, and says how they stand.
func (r *reconciler) keepSnapshots(ctx context.Context, p *pass) error {
	status := &p.app.Status
	keep, err := r.Settings.SnapshotsPerApplication(ctx)
	if err != nil {
		return err
	}
	if len(p.objects) == 0 {
		status.History.PendingSnapshot = 0
	}
	due := status.History.PendingSnapshot != 0
	if due {
		err = r.takeSnapshots(ctx, p, keep)
	}
	status.Snapshots = retained(status, status.Snapshots, keep)
	status.Metrics.Derived.SnapshotCount = int32(len(status.Snapshots))

	if err == nil && !due && !p.syncRequested() && conditions.GetReason(p.app, v1alpha1.ConditionSnapshotted) != "KeyMissing" {
		return nil
	}
	if err == nil {
		err = r.checkSnapshots(ctx, p)
	}
	reportSnapshots(p, err)
	return nil
}

func (r *reconciler) takeSnapshots(ctx context.Context, p *pass, keep int) error {
	status := &p.app.Status
	if err := r.readValues(ctx, p); err != nil {
		return err
	}
	if len(r.deltas(p)) > 0 {
		return errors.New("the application changed before its snapshot was stored")
	}
	var taken []encoded
	for _, namespace := range status.Namespaces.Items {
		next, err := r.encode(ctx, p, namespace.Name, status.History.PendingSnapshot, nil)
		if err != nil {
			return err
		}
		taken = append(taken, next)
	}
	all := slices.Clone(status.Snapshots)
	for _, next := range taken {
		all = append(all, next.ref)
	}
	all = retained(status, all, keep)

	timeout := laterTries
	if p.entry != nil && !p.rollbackIs(v1alpha1.RollbackPending) {
		timeout = firstTry
	}
	size := sizeOf(all)
	if p.rollbackIs(v1alpha1.RollbackPending) {
		size = 0 // A full budget must not stand in the way of a rollback.
	}
	if err := r.snapshots.store(ctx, timeout, p.app.Name, taken, size); err != nil {
		return err
	}
	status.Snapshots, status.History.PendingSnapshot = all, 0
	return nil
}

// snapshotWith adds a snapshot of the present generation in one namespace, with more objects in it.
func (r *reconciler) snapshotWith(ctx context.Context, p *pass, namespace string, more []manifest) error {
	if err := r.readValues(ctx, p); err != nil {
		return err
	}
	taken, err := r.encode(ctx, p, namespace, p.app.Status.History.Generation, more)
	if err == nil {
		err = r.snapshots.store(ctx, laterTries, p.app.Name, []encoded{taken}, 0)
	}
	if err == nil {
		p.app.Status.Snapshots = append(p.app.Status.Snapshots, taken.ref)
		p.app.Status.Metrics.Derived.SnapshotCount++
	}
	return err
}

type encoded struct {
	ref  v1alpha1.SnapshotRef
	blob []byte
}

// encode makes a snapshot of the objects in a namespace, after the given manifests.
func (r *reconciler) encode(ctx context.Context, p *pass, namespace string, generation int64, manifests []manifest) (_ encoded, err error) {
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

// retained returns the snapshots of the last generations that have any, and those in use.
func retained(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef, keep int) []v1alpha1.SnapshotRef {
	var kept []v1alpha1.SnapshotRef
	generations, generation, waysBack := 0, int64(0), waysBack(status, snapshots)
	for _, ref := range slices.Backward(snapshots) {
		if ref.Generation != generation {
			generations, generation = generations+1, ref.Generation
		}
		if generations <= keep && len(kept) < maxSnapshots || inUse(status, ref, snapshots) || waysBack[ref.Namespace] == ref.ID {
			kept = append(kept, ref)
		}
	}
	slices.Reverse(kept)
	return kept
}

// waysBack returns, for an application in several namespaces, the snapshot before the latest release
// in each. Otherwise a few changes in staging would leave production nothing to roll back to.
func waysBack(status *v1alpha1.ApplicationStatus, snapshots []v1alpha1.SnapshotRef) map[string]string {
	ids := map[string]string{}
	for _, entry := range status.History.ChangeLog {
		i := slices.IndexFunc(snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.ID == entry.SnapshotBefore })
		if i >= 0 && status.Namespaces.Total > 1 && !change.Routine(entry) {
			ids[snapshots[i].Namespace] = entry.SnapshotBefore
		}
	}
	return ids
}

// checkSnapshots looks for the snapshots' keys and, for a sync, reads them all.
func (r *reconciler) checkSnapshots(ctx context.Context, p *pass) error {
	refs := p.app.Status.Snapshots
	if p.syncRequested() {
		ctx, cancel := context.WithTimeout(ctx, laterTries)
		defer cancel()
		for _, ref := range refs {
			if _, err := r.Archive.Manifests(ctx, ref); err != nil {
				return err
			}
		}
		return nil
	}
	return r.Archive.CheckKeys(ctx, refs)
}

func reportSnapshots(p *pass, err error) {
	reason := "StoreFailed"
	switch {
	case err == nil:
		conditions.MarkTrue(p.app, v1alpha1.ConditionSnapshotted, "Stored", "The store has the latest snapshot")
		return
	case errors.Is(err, errBudget):
		reason = "BudgetReached"
	case errors.Is(err, snapshot.ErrKeyMissing):
		reason = "KeyMissing"
	case errors.Is(err, snapshot.ErrCorrupt), errors.Is(err, snapshotstore.ErrNotFound):
		reason = "Corrupt"
	}
	// The text of a network error differs from try to try, and each new text would be a write.
	if reason != conditions.GetReason(p.app, v1alpha1.ConditionSnapshotted) || p.syncRequested() || p.entry != nil {
		conditions.MarkFalse(p.app, v1alpha1.ConditionSnapshotted, reason, "%s", change.Clip(err.Error()))
	}
	if p.app.Status.History.PendingSnapshot != 0 {
		p.wakeAt(time.Now().Add(retryInterval))
	}
}
