package plan

import (
	"cmp"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// progress says whether kube-apiserver applies the policies that a plan needs.
type progress int

const (
	caughtUp progress = iota
	loading
	stalled
)

// reportStatus writes the goal and the outcome into the plan's status.
func reportStatus(plan *v1alpha1.ProtectionPlan, g goal, resolved scope.Resolved, o outcome, now time.Time) progress {
	plan.Status.ObservedGeneration = plan.Generation
	reportWindow(plan, g, now)
	reportApproval(plan, now)
	reportScope(plan, resolved)
	reportReach(plan, g, resolved)
	if o.failure == nil {
		reportActive(plan, g, resolved, o)
		reportAbsences(plan, g, resolved, o, now)
		reportEnforced(plan, o, now)
		exception.Stamp(plan.Status.Exceptions, now, o.inEffect(), len(o.retiring) == 0)
	} else if o.lapsed {
		conditions.MarkFalse(plan, v1alpha1.ConditionActive, reasonArming, "The policies are no longer in effect")
		reportEnforced(plan, o, now)
	}
	settled, failure := reportPolicies(plan, o, now)
	if settled {
		failure = o.shortfall
	}
	reportPhase(plan, g, settled, failure, now)

	switch {
	case failure != nil:
		conditions.MarkStalled(plan, meta.FailedReason, "%s", failure)
		conditions.MarkFalse(plan, meta.ReadyCondition, meta.FailedReason, "%s", failure)
		return stalled
	case !settled:
		conditions.Delete(plan, meta.StalledCondition)
		conditions.MarkFalse(plan, meta.ReadyCondition, meta.ProgressingReason, "Waiting for kube-apiserver to load the change")
		return loading
	default:
		conditions.Delete(plan, meta.StalledCondition)
		conditions.MarkTrue(plan, meta.ReadyCondition, phaseReasons[plan.Status.Phase], "%s", plan.Status.Reason)
		return caughtUp
	}
}

var phaseReasons = map[v1alpha1.PlanPhase]string{
	v1alpha1.PhasePendingApproval: "PendingApproval",
	v1alpha1.PhaseScheduled:       "Scheduled",
	v1alpha1.PhaseActive:          "Active",
	v1alpha1.PhaseTerminated:      "Terminated",
	v1alpha1.PhaseCanceled:        "Canceled",
}

func reportWindow(plan *v1alpha1.ProtectionPlan, g goal, now time.Time) {
	before := plan.Status.Window
	// The old id stays for now, because it carries the plan's lineage.
	plan.Status.Mode, plan.Status.Window = g.spec.Mode, v1alpha1.PlanWindow{ReportID: before.ReportID}
	if g.err == nil {
		plan.Status.Window.Summary = g.window.String()
	}
	if !g.window.Start.IsZero() {
		plan.Status.Window.StartAt = wholeSeconds(g.window.Start)
	}
	if !g.window.Permanent() {
		plan.Status.Window.EndAt = wholeSeconds(g.window.End)
	}
	// An open window keeps its report, even if an edit moves its start.
	unbroken := isActive(plan) && g.phase == v1alpha1.PhaseActive && (before.EndAt == nil || before.EndAt.After(now))
	if before.ReportID == "" || !unbroken && !before.StartAt.Equal(plan.Status.Window.StartAt) {
		plan.Status.Window.ReportID = report.IDOf(plan, plan.Status.Window.StartAt)
	}
}

// wholeSeconds truncates a time as serialization does. Otherwise the status would always differ from the stored one.
func wholeSeconds(t time.Time) *metav1.Time { return new(metav1.NewTime(t).Rfc3339Copy()) }

const maxPeriods = 20

// reportEnforced keeps the history of the condition Active.
func reportEnforced(plan *v1alpha1.ProtectionPlan, o outcome, now time.Time) {
	periods := plan.Status.Enforced
	last := len(periods) - 1
	switch open := last >= 0 && periods[last].Until == nil; {
	case open && !isActive(plan):
		endPeriod(&periods[last], cmp.Or(o.unwatchedSince, now))
	case !open && isActive(plan):
		plan.Status.Enforced = append(periods[max(0, len(periods)+1-maxPeriods):], v1alpha1.Period{From: *wholeSeconds(now)})
	}
}

func endPeriod(period *v1alpha1.Period, at time.Time) {
	if period.Until = wholeSeconds(at); period.Until.Before(&period.From) {
		period.Until = period.From.DeepCopy()
	}
}
