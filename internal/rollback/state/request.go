package state

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The API server calls these functions. Each error is a conflict that the user is shown.

// CheckIdle returns an error while a rollback or a resume is under way. An application runs one at a time.
func CheckIdle(status *v1alpha1.ApplicationStatus) error {
	if latest := Latest(status); latest != nil && !latest.Finished() {
		return fmt.Errorf("the rollback %s, which %q asked for, has not finished; wait for it, or abort it", latest.ID, latest.TriggeredBy)
	}
	if Resuming(status) {
		return fmt.Errorf("its hold is being lifted for %q; try again", status.Hold.ResumedBy)
	}
	return nil
}

// Abort ends a pending rollback. It only marks one that has started: the rollback controller ends that one,
// because only it knows which objects are written.
func Abort(status *v1alpha1.ApplicationStatus, by string, now time.Time) error {
	latest := Latest(status)
	if latest == nil || latest.Finished() {
		return errors.New("no rollback is under way")
	}
	latest.AbortedBy = by
	if latest.Status == v1alpha1.RollbackPending {
		finish(latest, v1alpha1.RollbackAborted, "", now)
	}
	return nil
}

// Resume asks the rollback controller to lift the hold of the selected installations.
func Resume(status *v1alpha1.ApplicationStatus, in v1alpha1.Installation, by, reason string) error {
	if err := CheckIdle(status); err != nil {
		return err
	}
	hold := status.Hold
	if hold == nil {
		return errors.New("nothing is held")
	}
	selected := func(o v1alpha1.HeldObject) bool { return in.Selects(o.Installation()) }
	if in != (v1alpha1.Installation{}) && !slices.ContainsFunc(hold.Objects, selected) {
		return fmt.Errorf("nothing is held there; it is held in %s", strings.Join(InstallationsOf(hold.Objects), ", "))
	}
	hold.ResumedBy, hold.ResumeReason, hold.ResumedIn = by, reason, in
	return nil
}
