package discovery

import (
	"context"
	"slices"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// recordHistory adds what has changed to the history. It returns false if it must wait for the authors.
func (r *reconciler) recordHistory(ctx context.Context, rs *reconcileState) (bool, error) {
	status := &rs.app.Status
	reportCompleteness(rs)
	if len(r.deltas(rs)) > 0 {
		// The entry and its snapshot must describe the same values.
		if err := r.readValues(ctx, rs); err != nil {
			return false, err
		}
	}
	deltas := r.deltas(rs)
	r.findEarlier(ctx, rs, deltas)
	if known, err := r.attribute(ctx, rs, deltas); err != nil || !known {
		return false, err
	}

	rollbackID := attributeToRollback(rs, deltas)
	health, transition, deadline := change.Assess(status.Health, rs.objects, slices.ContainsFunc(deltas, touchesWorkload), rs.now)
	rs.wakeAt(deadline)
	if len(deltas) > 0 || transition.Happened() {
		var entry v1alpha1.ChangeLogEntry
		if status.History.Generation == 0 {
			entry, health.Incident = change.Initial(deltas), "" // The next reconciliation records an incident.
		} else {
			entry = change.Classify(deltas, max(len(rs.objects), len(status.Fingerprints)), transition)
		}
		entry.RollbackID = rollbackID
		r.append(ctx, rs, entry, deltas)
	}
	status.Health, status.Fingerprints = health, map[string]string{}
	for _, o := range rs.objects {
		status.Fingerprints[o.Ref().String()] = string(o.Fingerprint())
	}
	return true, nil
}

func touchesWorkload(d change.Delta) bool { return d.After != nil && d.After.Workload != nil }

func (r *reconciler) append(ctx context.Context, rs *reconcileState, entry v1alpha1.ChangeLogEntry, deltas []change.Delta) {
	status := &rs.app.Status
	for _, snapshot := range status.Snapshots {
		if len(deltas) == 0 || snapshot.Namespace == deltas[0].Ref.Namespace {
			entry.SnapshotBefore = snapshot.ID
		}
	}
	if i := slices.IndexFunc(deltas, func(d change.Delta) bool { return d.After != nil && d.After.Source.Tool() != "" }); i >= 0 {
		entry.Revision = r.Tools.Revision(ctx, deltas[i].After.Source, entry.ChangedBy)
	}
	change.Append(status, entry, rs.now)
	rs.entry = &status.History.ChangeLog[len(status.History.ChangeLog)-1]
	// A change of health, or by an autoscaler, takes no snapshot. Those would push the last good one out.
	if slices.ContainsFunc(deltas, func(d change.Delta) bool { return !autoscaled(d, rs.objects) }) {
		status.History.PendingSnapshot = status.History.Generation
	}
}
