package plan

import (
	"time"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A goal is the state that a plan should have at one moment.
type goal struct {
	phase v1alpha1.PlanPhase
	// spec is the one in force or, where there is none, the one that the plan asks for.
	spec   *v1alpha1.ProtectionPlanSpec
	window window.Window
	// armed is whether the plan should have policies.
	armed bool
	// queued is whether it is about to be armed, along with many others.
	queued bool
	// next is when the goal changes by itself, if ever.
	next time.Time
	err  error
}

// inForce reports whether the plan has an approved spec with a window that is open or to come.
func (g goal) inForce() bool {
	return g.phase == v1alpha1.PhaseScheduled || g.phase == v1alpha1.PhaseActive
}

// decide takes a plan whose approval status is up to date.
func decide(plan *v1alpha1.ProtectionPlan, now time.Time, lead func() time.Duration) goal {
	g := goal{spec: &plan.Spec}
	holds, waiting := approval.HasUnexpiredEffectiveSpec(plan, now), approval.Waiting(plan, now)
	if approved := plan.Status.Approval.ApprovedSpec; approved != nil && (holds || !waiting) {
		g.spec = approved
	}
	schedule, err := window.Of(g.spec)
	schedule = schedule.Without(plan.Status.EndedWindow)
	g.window, g.err = schedule.At(now), err
	if ended := plan.Status.TerminatedAt; approval.Canceled(plan) && ended != nil {
		g.window = schedule.At(ended.Time)
	}

	switch {
	case approval.Canceled(plan):
		g.phase, g.err = v1alpha1.PhaseCanceled, nil
	case plan.DeletionTimestamp != nil:
		g.phase, g.err = v1alpha1.PhaseTerminated, nil
	case g.err != nil:
		g.phase = v1alpha1.PhaseFailed
	case !holds && waiting:
		g.phase, g.next = v1alpha1.PhasePendingApproval, g.window.End
	case !holds:
		g.phase = v1alpha1.PhaseTerminated
	case !g.window.Opened(now.Add(mostLead)):
		g.phase, g.next = v1alpha1.PhaseScheduled, g.window.Start.Add(-mostLead)
	case !g.window.Opened(now) && !armedFor(plan, g.window) && !g.window.Opened(now.Add(lead())):
		g.phase, g.next = v1alpha1.PhaseScheduled, earliest(g.window.Start.Add(-lead()), now.Add(time.Second)) // The lead may grow.
		g.queued = lead() >= crowdedLead
	case !g.window.Opened(now):
		g.phase, g.armed, g.next = v1alpha1.PhaseScheduled, true, g.window.Start
	default:
		g.phase, g.armed, g.next = v1alpha1.PhaseActive, true, g.window.End
	}
	if g.armed && g.spec.TimeMode == v1alpha1.TimeModeRecurring {
		g.next = earliest(g.next, now.Add(time.Hour)) // Occurrences are merged only so far ahead, so the end can move.
	}
	if expiry := exception.NextExpiry(plan.Status.Exceptions, now); !expiry.IsZero() {
		g.next = earliest(g.next, expiry)
	}
	return g
}

// armedFor reports whether the plan already has policies for the window. They stay if the lead time shrinks.
func armedFor(plan *v1alpha1.ProtectionPlan, w window.Window) bool {
	return !isActive(plan) && scope.Armed(plan) && plan.Status.Window.StartAt.Equal(wholeSeconds(w.Start))
}

func earliest(optional, other time.Time) time.Time {
	if !optional.IsZero() && optional.Before(other) {
		return optional
	}
	return other
}
