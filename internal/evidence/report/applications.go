package report

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// NoteApplications adds what happened during the window to the applications in the plan's scope.
func NoteApplications(r *v1beta1.PlanReport, plan *v1alpha1.ProtectionPlan, apps []v1alpha1.Application) {
	if len(r.Specs) == 0 {
		return
	}
	scope := withSelected(r.Specs[len(r.Specs)-1].Spec.Scope, plan)
	counts := func(t metav1.Time) bool {
		return during(r, t) && (!approval.Canceled(plan) || !plan.Status.TerminatedAt.Before(&t))
	}
	var (
		changed    []v1beta1.ReportedChange
		rolledBack []v1beta1.ReportedRollback
	)
	for i := range apps {
		app := &apps[i]
		for _, entry := range app.Status.History.ChangeLog {
			gap := gapBefore(r, entry)
			if !counts(entry.DetectedAt) && (gap == nil || !counts(gap.From) && !gap.From.Before(&r.Window.StartAt)) || !inScope(scope, app, entry) {
				continue
			}
			for i, part := range change.ByUser(asSeenFrom(scope, app, entry), r.Name) {
				row := reportedChange(r.Name, app.Name, part)
				if row.Part = int32(i); gap != nil {
					row.NotBefore = &gap.From
				}
				changed = append(changed, row)
			}
		}
		for _, record := range app.Status.Rollbacks {
			if counts(record.TriggeredAt) && covers(scope, app, record.Namespace) {
				rolledBack = append(rolledBack, ReportedRollback(r.Name, app.Name, record))
			}
		}
	}
	changes(r).merge(changed)
	rollbacks(r).merge(rolledBack)
}

// MayAdd returns a test that is false for an application of which NoteApplications would note nothing new.
// Of the history, the test reads only the namespace, the generation and the time of each namespace's latest entry.
func MayAdd(r *v1beta1.PlanReport, plan *v1alpha1.ProtectionPlan) func(*v1alpha1.Application) bool {
	if len(r.Specs) == 0 {
		return func(*v1alpha1.Application) bool { return false }
	}
	scope, since := withSelected(r.Specs[len(r.Specs)-1].Spec.Scope, plan), r.Window.StartAt
	for _, gap := range r.Gaps {
		if gap.From.Before(&since) {
			since = gap.From
		}
	}
	rows := changes(r)
	if r.Dropped[rows.name] > 0 && len(r.Changes) > 0 {
		since = r.Changes[0].At
	}
	places := rows.places(r.Changes)
	return func(app *v1alpha1.Application) bool {
		isNews := func(entry v1alpha1.ChangeLogEntry) bool {
			if entry.DetectedAt.Before(&since) || !inScope(scope, app, entry) {
				return false
			}
			// A gap that is noticed later can still explain a change by nobody.
			i, noted := places[rows.identity(reportedChange(r.Name, app.Name, entry))]
			return !noted || r.Changes[i].ChangedBy == change.Unknown
		}
		return slices.ContainsFunc(app.Status.History.ChangeLog, isNews) ||
			slices.ContainsFunc(app.Status.Rollbacks, func(record v1alpha1.RollbackRecord) bool {
				return during(r, record.TriggeredAt) && covers(scope, app, record.Namespace)
			})
	}
}

func reportedChange(plan, application string, entry v1alpha1.ChangeLogEntry) v1beta1.ReportedChange {
	return v1beta1.ReportedChange{
		Application: application, Namespace: entry.Namespace, Generation: entry.Generation, At: entry.DetectedAt,
		ChangeClass: entry.ChangeClass, Severity: entry.Severity, ChangedBy: entry.ChangedBy, Summary: entry.Summary,
		Contradicts: slices.Contains(entry.ContradictsPlans, plan), Authority: strings.Join(v1alpha1.AuthoritiesIn(entry.Passes, plan), ", "),
	}
}

// ReportedRollback returns a rollback as a plan's report has it. The plan may be empty.
func ReportedRollback(plan, application string, record v1alpha1.RollbackRecord) v1beta1.ReportedRollback {
	return v1beta1.ReportedRollback{
		Application: application, Namespace: record.Namespace, ID: record.ID, At: record.TriggeredAt, By: record.TriggeredBy,
		Reason: record.Reason, Ticket: record.Ticket, TargetGeneration: record.TargetGeneration, Status: record.Status,
		Contradicts: slices.Contains(record.Against(), plan), Authority: strings.Join(v1alpha1.AuthoritiesIn(record.Passes, plan), ", "),
	}
}

// Concerns reports whether an application's latest changes or rollback may belong in the report of an approved plan.
func Concerns(plan *v1alpha1.ProtectionPlan, app *v1alpha1.Application) bool {
	scope := withSelected(plan.Status.Approval.ApprovedSpec.Scope, plan)
	return inScope(scope, app, v1alpha1.ChangeLogEntry{}) ||
		slices.ContainsFunc(app.Status.History.ChangeLog, func(entry v1alpha1.ChangeLogEntry) bool { return inScope(scope, app, entry) })
}

func withSelected(scope v1alpha1.PlanScope, plan *v1alpha1.ProtectionPlan) v1alpha1.PlanScope {
	if selection := plan.Status.Selection; selection != nil && scope.NamespaceSelector != nil {
		scope.Namespaces = slices.Concat(scope.Namespaces, selection.Namespaces)
	}
	return scope
}

func inScope(scope v1alpha1.PlanScope, app *v1alpha1.Application, entry v1alpha1.ChangeLogEntry) bool {
	return slices.ContainsFunc(change.NamespacesOf(&app.Status, entry), func(namespace string) bool { return covers(scope, app, namespace) })
}

func covers(scope v1alpha1.PlanScope, app *v1alpha1.Application, namespace string) bool {
	if len(scope.ApplicationRefs) == 0 {
		return slices.Contains(scope.Namespaces, namespace)
	}
	return slices.Contains(scope.ApplicationRefs, app.Name) && scope.MayReach(namespace)
}

// asSeenFrom keeps an entry that spans namespaces from blaming a change in the scope on the author of one outside it.
func asSeenFrom(scope v1alpha1.PlanScope, app *v1alpha1.Application, entry v1alpha1.ChangeLogEntry) v1alpha1.ChangeLogEntry {
	outside := func(namespace string) bool { return !covers(scope, app, namespace) }
	if !slices.ContainsFunc(change.NamespacesOf(&app.Status, entry), outside) {
		return entry
	}
	for _, c := range entry.Changes {
		if namespace, _, ok := strings.Cut(c.Object, "/"); ok && !outside(namespace) {
			entry.ChangedBy, entry.Summary = cmp.Or(c.ChangedBy, entry.ChangedBy), c.Description+"."
			return entry
		}
	}
	entry.ChangedBy = change.Unknown
	return entry
}
