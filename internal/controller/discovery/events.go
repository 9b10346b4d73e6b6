package discovery

import (
	"fmt"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (r *reconciler) announce(p *reconcileState, before *v1alpha1.Application) {
	switch entry := p.entry; {
	case entry == nil:
	case entry.IsIncident:
		r.Events.Warn(p.app, "Incident", entry.Summary)
	case len(entry.ContradictsPlans) > 0:
		r.Events.Warn(p.app, "Drift", entry.Summary)
	case entry.IsRecovery:
		r.Events.Tell(p.app, "Recovery", entry.Summary)
	}
	if conditions.IsTrue(p.app, v1alpha1.ConditionRollbackReverted) && !conditions.IsTrue(before, v1alpha1.ConditionRollbackReverted) {
		r.Events.Warn(p.app, v1alpha1.ConditionRollbackReverted, conditions.GetMessage(p.app, v1alpha1.ConditionRollbackReverted))
	}
	if sync := p.app.Status.LastForceSync; sync != nil && sync.CompletedAt != nil && before.Status.LastForceSync.CompletedAt == nil {
		r.Events.Tell(p.app, "Synced", fmt.Sprintf("%s had the application looked at afresh: %q", sync.RequestedBy, sync.Reason))
	}
	const snapshotted = v1alpha1.ConditionSnapshotted
	if reason := conditions.GetReason(p.app, snapshotted); conditions.IsFalse(p.app, snapshotted) && reason != conditions.GetReason(before, snapshotted) {
		r.Events.Warn(p.app, reason, conditions.GetMessage(p.app, snapshotted))
	}
}
