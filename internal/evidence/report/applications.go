package report

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// NoteApplications adds what happened during the window to the applications in the plan's scope.
func NoteApplications(r *v1beta1.PlanReport, plan *v1alpha1.ProtectionPlan, apps []v1alpha1.Application) {
	if len(r.Specs) == 0 {
		return
	}
	scope := r.Specs[len(r.Specs)-1].Spec.Scope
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
			if counts(entry.DetectedAt) && inScope(scope, app, entry) {
				changed = append(changed, v1beta1.ReportedChange{
					Application: app.Name, Generation: entry.Generation, At: entry.DetectedAt, ChangeClass: entry.ChangeClass, Severity: entry.Severity,
					ChangedBy: entry.ChangedBy, Summary: entry.Summary, Contradicts: slices.Contains(entry.ContradictsPlans, r.Name),
				})
			}
		}
		for _, record := range app.Status.Rollbacks {
			if counts(record.TriggeredAt) && covers(scope, app, record.Namespace) {
				rolledBack = append(rolledBack, v1beta1.ReportedRollback{
					Application: app.Name, ID: record.ID, At: record.TriggeredAt, By: record.TriggeredBy, Reason: record.Reason,
					TargetGeneration: record.TargetGeneration, Status: record.Status, Contradicts: slices.Contains(record.ContradictsPlans, r.Name),
				})
			}
		}
	}
	changes(r).merge(changed)
	rollbacks(r).merge(rolledBack)
}

// Concerns reports whether an application's latest change or rollback may belong in the report of a
// plan with this scope.
func Concerns(scope v1alpha1.PlanScope, app *v1alpha1.Application) bool {
	log := app.Status.History.ChangeLog
	return inScope(scope, app, v1alpha1.ChangeLogEntry{}) || len(log) > 0 && inScope(scope, app, log[len(log)-1])
}

// inScope checks the namespaces of the objects that an entry names.
// If the entry names none, or omits some, it also checks the namespaces where the application runs.
func inScope(scope v1alpha1.PlanScope, app *v1alpha1.Application, entry v1alpha1.ChangeLogEntry) bool {
	var namespaces []string
	for _, change := range entry.Changes {
		if namespace, _, ok := strings.Cut(change.Object, "/"); ok {
			namespaces = append(namespaces, namespace)
		}
	}
	if len(namespaces) == 0 || entry.OmittedChanges > 0 {
		for _, item := range app.Status.Namespaces.Items {
			namespaces = append(namespaces, item.Name)
		}
	}
	return covers(scope, app, namespaces...)
}

func covers(scope v1alpha1.PlanScope, app *v1alpha1.Application, namespaces ...string) bool {
	return slices.Contains(scope.ApplicationRefs, app.Name) ||
		slices.ContainsFunc(namespaces, func(name string) bool { return slices.Contains(scope.Namespaces, name) })
}
