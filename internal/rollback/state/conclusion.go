package state

import (
	"errors"
	"time"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The rollback controller calls these functions.

// patience is how long after its start a rollback is retried after temporary errors.
const patience = 2 * time.Minute

// ErrAborted is the error of an attempt that stopped because someone aborted the rollback.
var ErrAborted = errors.New("aborted")

// An Attempt is the outcome of one try at writing a rollback.
type Attempt struct {
	Err error
	// Permanent is true if a retry would meet the same error.
	Permanent bool
}

// Conclude ends a rollback after an attempt. It returns false, and changes nothing, if the rollback should be retried.
func Conclude(record *v1alpha1.RollbackRecord, attempt Attempt, now time.Time) bool {
	switch {
	case attempt.Err == nil:
		finish(record, v1alpha1.RollbackSuccess, "", now)
	case errors.Is(attempt.Err, ErrAborted):
		finish(record, v1alpha1.RollbackAborted, "", now)
	case attempt.Permanent || record.StartedAt == nil || now.Sub(record.StartedAt.Time) > patience:
		finish(record, v1alpha1.RollbackFailed, attempt.Err.Error(), now)
	default:
		return false
	}
	return true
}

// AbortRequested reports whether someone has aborted the rollback with the given ID.
func AbortRequested(status *v1alpha1.ApplicationStatus, id string) bool {
	latest := Latest(status)
	return latest != nil && latest.ID == id && latest.AbortedBy != ""
}

// Commit puts a concluded record, and the hold that remains, into a freshly read status.
// The record takes over AbortedBy, which the API server may have set meanwhile.
func Commit(status *v1alpha1.ApplicationStatus, record *v1alpha1.RollbackRecord, hold *v1alpha1.Hold) {
	if latest := Latest(status); latest != nil && latest.ID == record.ID {
		record.AbortedBy = latest.AbortedBy
		*latest, status.Hold = *record, hold
	}
}
