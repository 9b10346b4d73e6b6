package discovery

import (
	"context"
	"errors"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// mayHaveCleared reports whether a failure may be over although no snapshot was taken: a key may be back, or the
// installation that failed may be gone. Corruption stays until the next snapshot or sync.
func mayHaveCleared(rs *reconcileState) bool {
	const condition = v1alpha1.ConditionSnapshotted
	reason := conditions.GetReason(rs.app, condition)
	return reason == "KeyMissing" || conditions.IsFalse(rs.app, condition) && reason != "Corrupt" && len(rs.objects) > 0
}

// checkSnapshots checks that the snapshots' keys exist. For a sync, it reads and decrypts the snapshots that were asked for.
func (r *reconciler) checkSnapshots(ctx context.Context, rs *reconcileState) error {
	refs := rs.app.Status.Snapshots
	if rs.syncRequested() {
		ctx, cancel := context.WithTimeout(ctx, laterTries)
		defer cancel()
		for _, ref := range refs {
			if !rs.app.Status.LastForceSync.Selects(ref.Installation()) {
				continue
			}
			if _, err := r.Archive.Manifests(ctx, ref); err != nil {
				return err
			}
		}
		return nil
	}
	return r.Archive.CheckKeys(ctx, refs)
}

func reportSnapshots(rs *reconcileState, err error) {
	reason := "StoreFailed"
	switch {
	case err == nil:
		conditions.MarkTrue(rs.app, v1alpha1.ConditionSnapshotted, "Stored", "The store has the latest snapshot")
		return
	case errors.Is(err, snapshot.ErrTooLarge):
		reason = snapshot.TooLarge
	case errors.Is(err, snapshotter.ErrBudget):
		reason = reasonBudgetReached
	case errors.Is(err, snapshot.ErrKeyMissing):
		reason = "KeyMissing"
	case errors.Is(err, snapshot.ErrCorrupt), errors.Is(err, snapshotstore.ErrNotFound):
		reason = "Corrupt"
	}
	// Keep the message while the reason stays. A network error's text differs each time, and would cost a status write.
	if reason != conditions.GetReason(rs.app, v1alpha1.ConditionSnapshotted) || rs.syncRequested() || len(rs.entries) > 0 {
		conditions.MarkFalse(rs.app, v1alpha1.ConditionSnapshotted, reason, "%s", change.Clip(err.Error()))
	}
}
