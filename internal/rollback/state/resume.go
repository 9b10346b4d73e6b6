package state

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ReasonStillHeld is the reason of the condition RollbackReverted once some installations have been resumed and others not.
const ReasonStillHeld = "StillHeld"

// PartlyResumed reports whether only the held objects must still be as they were restored.
func PartlyResumed(status *v1alpha1.ApplicationStatus) bool {
	condition := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionRollbackReverted)
	return condition != nil && condition.Reason == ReasonStillHeld
}

// Resuming reports whether someone has asked for the application's hold, or a part of it, to be lifted.
func Resuming(status *v1alpha1.ApplicationStatus) bool {
	return status.Hold != nil && status.Hold.ResumedBy != ""
}

func resumed(hold *v1alpha1.Hold, o v1alpha1.HeldObject) bool {
	return hold.ResumedBy != "" && hold.ResumedIn.Selects(o.Installation())
}

// SplitResumed divides the objects of a hold, which may be nil, into those that stay held and those that a resume lifts.
func SplitResumed(hold *v1alpha1.Hold) (kept, lifted []v1alpha1.HeldObject) {
	for _, o := range HeldObjects(hold) {
		if resumed(hold, o) {
			lifted = append(lifted, o)
		} else {
			kept = append(kept, o)
		}
	}
	return kept, lifted
}

// FinishResume leaves the hold with the objects that were not resumed, in the name of their latest rollback.
func FinishResume(status *v1alpha1.ApplicationStatus) {
	kept, _ := SplitResumed(status.Hold)
	if len(kept) == 0 {
		status.Hold = nil
		return
	}
	hold := &v1alpha1.Hold{By: status.Hold.By, Since: status.Hold.Since, Reason: status.Hold.Reason, Objects: kept}
	for _, record := range status.Rollbacks {
		if slices.ContainsFunc(kept, func(o v1alpha1.HeldObject) bool { return o.RollbackID == record.ID }) {
			hold.By, hold.Reason = record.TriggeredBy, record.Reason
		}
	}
	status.Hold = hold
}
