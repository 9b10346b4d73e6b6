package state

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Discovery calls these functions. It records the state before a rollback, and then the state after it.

const (
	// authorDelay is how long the author of a write usually takes to reach the author log.
	authorDelay = 350 * time.Millisecond
	// startDeadline is how long after its request a rollback stops waiting for authors. Without it, a stream of
	// writes would keep the rollback pending.
	startDeadline = 2 * time.Second
	// informerLag is how long after a rollback its writes may still be missing from discovery's informers.
	informerLag = 5 * time.Second
)

// Objects holds an application's objects as discovery sees them now, keyed by ResourceRef.String.
type Objects map[string]*inventory.Object

// Start hands a pending rollback to the rollback controller. The installation's snapshots must be up to date.
// If nothing of the rollback's installation exists, there is no snapshot that would undo it.
func Start(status *v1alpha1.ApplicationStatus, anythingExists bool, now time.Time) {
	record := Latest(status)
	record.Status, record.StartedAt = v1alpha1.RollbackInProgress, new(metav1.NewTime(now))
	for _, ref := range status.Snapshots {
		if anythingExists && ref.Installation() == record.Installation() {
			record.SnapshotBefore = ref.ID
		}
	}
}

// FailToStart ends a pending rollback that could not be undone.
func FailToStart(status *v1alpha1.ApplicationStatus, cause error, now time.Time) {
	finish(Latest(status), v1alpha1.RollbackFailed, "the state before it could not be snapshotted: "+cause.Error(), now)
}

// Unrecorded returns the last rollback that has ended and wrote something, if that is not yet in the history.
// The next rollback may have been requested already.
func Unrecorded(status *v1alpha1.ApplicationStatus) *v1alpha1.RollbackRecord {
	var latest *v1alpha1.RollbackRecord
	for i, record := range status.Rollbacks {
		if record.CompletedAt != nil && slices.ContainsFunc(record.Results, written) {
			latest = &status.Rollbacks[i]
		}
	}
	if latest == nil {
		return nil
	}
	if slices.ContainsFunc(status.History.ChangeLog, func(e v1alpha1.ChangeLogEntry) bool { return e.RollbackID == latest.ID }) {
		return nil
	}
	changedAt := status.History.LastModifiedAt
	if installation := status.InstallationNamed(latest.Installation()); installation != nil {
		changedAt = installation.ChangedAt
	}
	if changedAt != nil && changedAt.After(latest.CompletedAt.Add(informerLag)) {
		return nil
	}
	return latest
}

// SkipsDebounce is true while a rollback is pending, and once discovery sees all that an unrecorded one wrote.
// Waiting then would merge the rollback with another change into one generation.
func SkipsDebounce(status *v1alpha1.ApplicationStatus, objects Objects) bool {
	record := Unrecorded(status)
	if pending := LatestIs(status, v1alpha1.RollbackPending); pending || record == nil {
		return pending
	}
	news := false
	for _, result := range record.Results {
		o, known := objects[result.String()], status.Fingerprints[result.String()]
		if written(result) && !asLeft(o, result) {
			return false
		}
		news = news || written(result) && (o == nil && known != "" || o != nil && known != string(o.Fingerprint()))
	}
	return news
}

// AwaitsAuthorsUntil returns how long a pending rollback waits for the author of the last write before it.
// It returns the zero time if there is no need to wait.
func AwaitsAuthorsUntil(status *v1alpha1.ApplicationStatus, lastWrite, now time.Time) time.Time {
	if LatestIs(status, v1alpha1.RollbackPending) && now.Sub(Latest(status).TriggeredAt.Time) < startDeadline {
		return lastWrite.Add(authorDelay)
	}
	return time.Time{}
}

// Wrote reports whether an object is as a rollback wrote it. The object is nil if it was deleted.
func Wrote(record *v1alpha1.RollbackRecord, ref v1alpha1.ResourceRef, o *inventory.Object) bool {
	return slices.ContainsFunc(record.Results, func(r v1alpha1.RollbackResult) bool {
		return r.ResourceRef == ref && asLeft(o, r)
	})
}

// written is also true for a deletion.
func written(result v1alpha1.RollbackResult) bool {
	return result.FingerprintAfter != "" || result.Outcome == v1alpha1.OutcomeDeleted
}

// asLeft reports whether an object, which may be nil, is as a rollback left it.
func asLeft(o *inventory.Object, result v1alpha1.RollbackResult) bool {
	return matches(o, result.FingerprintAfter) || o == nil && result.Outcome == v1alpha1.OutcomeDeleted
}

// matches also accepts a fingerprint without replicas, which a rollback records for an autoscaled workload.
func matches(o *inventory.Object, fingerprint string) bool {
	return o != nil && (fingerprint == string(o.Fingerprint()) || fingerprint == o.Digest)
}
