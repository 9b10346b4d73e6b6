package plan

import (
	"slices"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/announce"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The reasons that are not worth an Event.
const (
	reasonNotRequired = "NotRequired"
	reasonArming      = "Arming"
	reasonLifting     = "Lifting"
)

// announceChanges emits an Event for each repair, and for each condition that tells something new.
func announceChanges(recorder announce.Recorder, before, after *v1alpha1.ProtectionPlan, repairs []v1alpha1.Tampering) {
	for _, repair := range repairs {
		recorder.Warn(after, "Tampered", "Repaired "+repair.PolicyName+": "+repair.Finding)
	}
	quiet := []string{reasonNotRequired, reasonArming, reasonLifting, phaseReasons[v1alpha1.PhasePendingApproval]}
	for _, name := range []string{v1alpha1.ConditionApproved, v1alpha1.ConditionActive, meta.StalledCondition} {
		now := conditions.Get(after, name)
		if now == nil || now.Reason == conditions.GetReason(before, name) || slices.Contains(quiet, now.Reason) {
			continue
		}
		if name == meta.StalledCondition {
			recorder.Warn(after, now.Reason, now.Message)
		} else {
			recorder.Tell(after, now.Reason, now.Message)
		}
	}
}
