package discovery

import (
	"context"
	"slices"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// recordHistory adds what has changed to the history. It returns false if the pass has to wait.
func (r *reconciler) recordHistory(ctx context.Context, p *reconcileState) (bool, error) {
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

func (r *reconciler) append(ctx context.Context, p *reconcileState, entry v1alpha1.ChangeLogEntry, deltas []change.Delta) {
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
