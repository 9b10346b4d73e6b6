package journaling

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/evidence/journal"
	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// grace is how long a report stays open after its window, for changes that are recorded late.
const grace = 10 * time.Second

// updateReports takes what is new for the plan's open reports, and opens those that are due.
func (p *pass) updateReports(ctx context.Context, plan *v1alpha1.ProtectionPlan) error {
	// Writing the journal would compete with writing the policies. The plan's status keeps all that a report needs.
	if conditions.GetReason(plan, meta.ReadyCondition) == meta.ProgressingReason && !approval.Canceled(plan) && !p.windowHasPassed(plan) {
		return nil
	}
	if err := p.openMissed(ctx, plan); err != nil {
		return err
	}
	current := report.RefOf(report.For(plan))
	if p.hasOpened(plan) {
		if _, err := p.open(ctx, current); err != nil {
			return err
		}
	}
	reports, err := p.openAll(ctx, plan.Name)
	if err != nil {
		return err
	}
	var apps v1alpha1.ApplicationList
	if err := p.cache.List(ctx, &apps, appcache.Outlines); err != nil {
		return err
	}
	for _, r := range reports {
		if ref := report.RefOf(r.PlanReport); belongs(r, plan) && (!r.Closed || ref == current) {
			p.revise(r, func(next *report.Folded) { err = errors.Join(err, p.notePlan(next, plan, apps.Items, ref == current)) })
		}
	}
	if err != nil {
		return err
	}
	p.restate(plan, reports)
	return p.closeOrphans(ctx, plan.Name, plan)
}

func belongs(r *openReport, plan *v1alpha1.ProtectionPlan) bool {
	return plan.UID != "" && (r.UID == plan.UID || report.RefOf(r.PlanReport).Lineage() == report.Lineage(plan))
}

func (p *pass) windowHasPassed(plan *v1alpha1.ProtectionPlan) bool {
	return plan.Status.Window.EndAt != nil && !p.now.Before(plan.Status.Window.EndAt)
}

// hasOpened is false until the plan's status shows a window of the spec in force.
func (p *pass) hasOpened(plan *v1alpha1.ProtectionPlan) bool {
	start := report.For(plan).Window.StartAt
	if last := len(plan.Status.Enforced) - 1; last >= 0 && !plan.Status.Enforced[last].From.Before(&start) {
		return true
	}
	return approval.HasUnexpiredEffectiveSpec(plan, p.now.Time) && !p.now.Before(&start) &&
		(plan.Status.Phase == v1alpha1.PhaseActive || plan.Status.Phase == v1alpha1.PhaseFailed)
}

// openMissed gives a report to each window that passed in a gap.
func (p *pass) openMissed(ctx context.Context, plan *v1alpha1.ProtectionPlan) error {
	for _, gap := range slices.Concat(p.state.Gaps, report.RestoreGaps(plan)) {
		if gap.Until.Unix() <= p.state.Plans[plan.UID].Gap || gap.Until.Before(&plan.CreationTimestamp) {
			continue
		}
		for _, missed := range report.Missed(plan, gap) {
			r, err := p.open(ctx, report.RefOf(missed))
			if err != nil {
				return err
			}
			if !r.Recorded {
				p.revise(r, func(next *report.Folded) { next.PlanReport = missed })
			}
		}
	}
	if plan.Status.ObservedGeneration != plan.Generation {
		return nil // An edit that was made in a gap may have had windows there too.
	}
	p.advance(plan, func(cursor *journal.Cursor) {
		for _, gap := range slices.Concat(p.state.Gaps, report.RestoreGaps(plan)) {
			cursor.Gap = max(cursor.Gap, gap.Until.Unix())
		}
	})
	return nil
}

func (p *pass) notePlan(r *report.Folded, plan *v1alpha1.ProtectionPlan, outlines []v1alpha1.Application, current bool) error {
	report.NotePlan(r.PlanReport, plan, p.now.Time)
	report.NoteGaps(r.PlanReport, p.state.Gaps)
	var apps []v1alpha1.Application
	mayAdd := report.MayAdd(r.PlanReport, plan)
	for _, app := range outlines {
		if !mayAdd(&app) {
			continue
		}
		if err := appcache.Unpack(&app); err != nil {
			return err
		}
		apps = append(apps, app)
	}
	report.NoteApplications(r.PlanReport, plan, apps)
	p.closeIfDue(r, plan, current)
	return nil
}

func (p *pass) closeIfDue(r *report.Folded, plan *v1alpha1.ProtectionPlan, current bool) {
	// A plan can be reactivated, so the report of the window that its status shows stays open.
	if r.Closed = false; current {
		return
	}
	due := r.Window.EndAt.Add(grace)
	for _, gap := range r.Gaps {
		if caughtUp := gap.Until.Add(report.CatchUp); !gap.Until.Before(r.Window.EndAt) && caughtUp.After(due) {
			due = caughtUp
		}
	}
	if p.now.Time.Before(due) {
		p.backlog.wakeAt(plan.Name, due)
		return
	}
	report.Close(r.PlanReport, r.Window.EndAt.Time)
	r.Closed = true
}

// closeDeleted ends an open report with its plan. Last is nil if the plan's last state is not known.
func (p *pass) closeDeleted(r *openReport, last *v1alpha1.ProtectionPlan, deletion journal.Entry) {
	if r.Closed {
		return
	}
	p.revise(r, func(next *report.Folded) {
		if last != nil {
			report.NotePlan(next.PlanReport, last, deletion.At.Time)
		}
		report.Close(next.PlanReport, deletion.At.Time)
		report.NoteGaps(next.PlanReport, p.state.Gaps)
		next.DeletedAt, next.DeletedBy, next.Closed = &deletion.At, deletion.By, true
	})
}

// closeOrphans ends the reports whose plan went at a time that nobody saw, as one that a restore has left out.
func (p *pass) closeOrphans(ctx context.Context, name string, plan *v1alpha1.ProtectionPlan) error {
	if restoring(plan) {
		return nil
	}
	reports, err := p.openAll(ctx, name)
	for _, r := range reports {
		if r.Closed || belongs(r, plan) {
			continue
		}
		p.revise(r, func(next *report.Folded) {
			for i, period := range next.Enforced {
				if period.Until == nil {
					next.Enforced[i].Until = &period.From
				}
			}
			report.Close(next.PlanReport, p.now.Time)
			next.DeletedAt, next.Closed = &p.now, true
		})
	}
	return err
}

// restate records the terms of an open window again, before retention drops the entries that have them.
func (p *pass) restate(plan *v1alpha1.ProtectionPlan, reports []*openReport) {
	p.advance(plan, func(cursor *journal.Cursor) {
		since := p.state.Since
		if since == nil || cursor.Restated > since.Unix() {
			return
		}
		cursor.Restated = p.now.Unix()
		for _, r := range reports {
			if !r.Closed && belongs(r, plan) && r.Window.StartAt.Before(since) && (r.Window.EndAt == nil || since.Before(r.Window.EndAt)) {
				p.emitAll(report.Restate(&r.Folded, p.now))
			}
		}
	})
}
