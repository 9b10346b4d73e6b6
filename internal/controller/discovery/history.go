package discovery

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/insight"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// recordHistory adds what has changed in each installation to the history. It returns false if it must wait for
// the authors.
func (r *reconciler) recordHistory(ctx context.Context, rs *reconcileState) (bool, error) {
	status := &rs.app.Status
	deltas := slices.DeleteFunc(r.deltas(rs), func(d change.Delta) bool { return rs.paused(d.Ref.Namespace) })
	r.findEarlier(ctx, rs, deltas)
	if known, err := r.attribute(ctx, rs, deltas); err != nil || !known {
		return false, err
	}
	discovered := status.History.Generation > 0
	rs.unrecorded = state.Unrecorded(status)
	if err := r.attributeToOthersRollbacks(ctx, rs, deltas); err != nil {
		return false, err
	}
	changes := changesOf(rs, deltas)
	byInstallation := map[v1alpha1.Installation][]change.Delta{}
	for _, in := range rs.installations() {
		byInstallation[in.Installation] = changes.in(in, rs.members[in.Installation])
	}
	rs.bystanders = bystanders(byInstallation)
	for _, in := range rs.installations() {
		r.recordInstallation(ctx, rs, in, byInstallation[in.Installation], discovered)
	}
	if len(rs.entries) > 0 {
		change.Trim(status)
	}
	status.Health = change.Overall(status.Installations)
	recordFingerprints(rs)
	return true, nil
}

func (r *reconciler) recordInstallation(ctx context.Context, rs *reconcileState, in *v1alpha1.InstallationStatus, deltas []change.Delta, discovered bool) {
	status, objects := &rs.app.Status, rs.members[in.Installation]
	if slices.ContainsFunc(deltas, func(d change.Delta) bool { return d.Adopted }) {
		in.PendingSnapshot = max(in.PendingSnapshot, in.Generation)
	}
	deltas = slices.DeleteFunc(deltas, func(d change.Delta) bool { return d.Adopted || d.Churn })
	// A first deploy often crashes until what it needs is up.
	signs := change.Signs{Written: slices.ContainsFunc(deltas, touchesWorkload), Broken: in.LastHealthy != "" && insight.CannotStart(rs.app, in.Installation)}
	health, transition, deadline := change.Assess(in.Health, objects, signs, rs.now)
	rs.wakeAt(deadline)
	total := max(len(objects), len(in.Objects))

	switch own, others, rollbackID := attributeToRollback(rs.unrecorded, deltas); {
	case !discovered && len(deltas) > 0:
		health.Incident = "" // The next reconciliation records an incident.
		r.append(ctx, rs, in, change.Initial(deltas), deltas)
	case len(own) > 0 && len(others) > 0:
		entry := change.Classify(own, total, change.Transition{})
		entry.RollbackID = rollbackID
		r.append(ctx, rs, in, entry, own)
		r.append(ctx, rs, in, change.Classify(others, total, transition), others)
	case len(deltas) > 0 || transition.Happened():
		entry := change.Classify(deltas, total, transition)
		entry.RollbackID = rollbackID
		r.append(ctx, rs, in, entry, deltas)
	}
	in.Health, in.Objects = health, nil
	for _, o := range objects {
		in.Objects = append(in.Objects, installation.Key(o))
	}
	if in.Generation == 0 && len(objects) > 0 { // It has only objects that make no entry.
		in.Generation, in.PendingSnapshot = status.History.Generation, status.History.Generation
	}
}

func touchesWorkload(d change.Delta) bool { return d.After != nil && d.After.Workload != nil }

func (r *reconciler) append(ctx context.Context, rs *reconcileState, in *v1alpha1.InstallationStatus, entry v1alpha1.ChangeLogEntry, deltas []change.Delta) {
	status := &rs.app.Status
	entry.Namespace, entry.Release = in.Namespace, in.Release
	if before := installation.Latest(status, in.Installation); before != nil {
		entry.SnapshotBefore = before.ID
	}
	for _, d := range deltas {
		if o := cmp.Or(d.After, d.Before); o != nil && o.Source.Tool() != "" {
			entry.Revision = r.Tools.Revision(ctx, o.Source, entry.ChangedBy)
			break
		}
	}
	continues := continuesRelease(rs, in, entry)
	stored := change.Append(status, entry, rs.now)
	rs.entries = append(rs.entries, stored)
	if len(deltas) > 0 {
		in.Generation, in.ChangedAt = stored.Generation, &stored.DetectedAt
	}
	// A change of health, or by an autoscaler, takes no snapshot. Those would push the useful ones out.
	if slices.ContainsFunc(deltas, func(d change.Delta) bool { return !autoscaled(d, rs.objects) }) {
		direct, derived := byCause(entry.Changes, deltas)
		installation.Changed(status, in, installation.Change{Generation: stored.Generation, Direct: direct, Derived: derived, Continues: continues})
	}
}

// continuesRelease reports whether an entry is a rollback, came with one, is part of another installation's release, or
// applies more of the same revision.
func continuesRelease(rs *reconcileState, in *v1alpha1.InstallationStatus, entry v1alpha1.ChangeLogEntry) bool {
	if last := rs.lastEntry(in.Installation); entry.RollbackID != "" || last != nil && last.RollbackID != "" || rs.bystanders[in.Installation] {
		return true
	}
	return entry.Revision != "" && slices.ContainsFunc(rs.app.Status.History.ChangeLog, func(earlier v1alpha1.ChangeLogEntry) bool {
		return earlier.Generation == in.Generation && earlier.Revision == entry.Revision
	})
}

func byCause(changes []v1alpha1.FieldChange, deltas []change.Delta) (direct, derived []v1alpha1.FieldChange) {
	operated := map[string]bool{}
	for _, d := range deltas {
		operated[d.Ref.String()] = d.Derived()
	}
	for _, c := range changes {
		if operated[c.Object] {
			derived = append(derived, c)
		} else {
			direct = append(direct, c)
		}
	}
	return direct, derived
}

func recordFingerprints(rs *reconcileState) {
	fingerprints := map[string]string{}
	maps.Copy(fingerprints, rs.app.Status.Fingerprints)
	maps.DeleteFunc(fingerprints, func(object, _ string) bool {
		namespace, _, _ := strings.Cut(object, "/")
		return !rs.paused(namespace)
	})
	for _, o := range rs.objects {
		if !rs.paused(o.Namespace) {
			fingerprints[o.Ref().String()] = string(o.Fingerprint())
		}
	}
	rs.app.Status.Fingerprints = fingerprints
	if !rs.rollbackIs(v1alpha1.RollbackInProgress) { // A paused namespace has yet to adopt what a new version tracks.
		rs.app.Status.InventoryVersion = inventory.Version
	}
}
