package plan

import (
	"slices"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	"github.com/fluxcd/pkg/runtime/events"
	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The reasons that are not worth an Event.
const (
	reasonNotRequired = "NotRequired"
	reasonArming      = "Arming"
	reasonLifting     = "Lifting"
)

// announce emits an Event for each repair, and for each condition that tells something new.
func announce(recorder events.Recorder, before, after *v1alpha1.ProtectionPlan, repairs []v1alpha1.Tampering) {
	for _, repair := range repairs {
		recorder.Eventf(after, nil, corev1.EventTypeWarning, "Tampered", "Repair", "Repaired %s: %s", repair.PolicyName, repair.Finding)
	}
	quiet := []string{reasonNotRequired, reasonArming, reasonLifting, phaseReasons[v1alpha1.PhasePendingApproval]}
	for _, name := range []string{v1alpha1.ConditionApproved, v1alpha1.ConditionActive, meta.StalledCondition} {
		now := conditions.Get(after, name)
		if now == nil || now.Reason == conditions.GetReason(before, name) || slices.Contains(quiet, now.Reason) {
			continue
		}
		severity := corev1.EventTypeNormal
		if name == meta.StalledCondition {
			severity = corev1.EventTypeWarning
		}
		recorder.Eventf(after, nil, severity, now.Reason, "Reconcile", "%s", now.Message)
	}
}
