package discovery

import (
	"fmt"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (r *reconciler) announce(rs *reconcileState, before *v1alpha1.Application) {
	switch entry := rs.entry; {
	case entry == nil:
	case entry.IsIncident:
		r.Events.Warn(rs.app, "Incident", entry.Summary)
	case len(entry.ContradictsPlans) > 0:
		r.Events.Warn(rs.app, "Drift", entry.Summary)
	case entry.IsRecovery:
		r.Events.Tell(rs.app, "Recovery", entry.Summary)
	}
	if conditions.IsTrue(rs.app, v1alpha1.ConditionRollbackReverted) && !conditions.IsTrue(before, v1alpha1.ConditionRollbackReverted) {
		r.Events.Warn(rs.app, v1alpha1.ConditionRollbackReverted, conditions.GetMessage(rs.app, v1alpha1.ConditionRollbackReverted))
	}
	if sync := rs.app.Status.LastForceSync; sync != nil && sync.CompletedAt != nil && before.Status.LastForceSync.CompletedAt == nil {
		r.Events.Tell(rs.app, "Synced", fmt.Sprintf("%s had the application looked at afresh: %q", sync.RequestedBy, sync.Reason))
	}
	const snapshotted = v1alpha1.ConditionSnapshotted
	if reason := conditions.GetReason(rs.app, snapshotted); conditions.IsFalse(rs.app, snapshotted) && reason != conditions.GetReason(before, snapshotted) {
		r.Events.Warn(rs.app, reason, conditions.GetMessage(rs.app, snapshotted))
	}
}
