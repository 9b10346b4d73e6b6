package plan

import (
	"time"

	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// coversNothing is false for applications that have gone, as long as the policies still name their objects.
func coversNothing(resolved scope.Resolved, o outcome) bool {
	return len(o.policies) == 0 || resolved.Scope.WholeNamespaces() && resolved.CoversNothing()
}

// reportAbsences keeps the history of what the scope has named in vain while a window was open.
func reportAbsences(plan *v1alpha1.ProtectionPlan, g goal, resolved scope.Resolved, o outcome, now time.Time) {
	current := v1alpha1.Absence{From: *wholeSeconds(now)}
	if g.phase == v1alpha1.PhaseActive && len(resolved.Missing) > 0 {
		current.Missing, current.WholeScope = scope.SomeOf(resolved.Missing), coversNothing(resolved, o)
	}
	absences := plan.Status.Absences
	if last := len(absences) - 1; last >= 0 && absences[last].Until == nil {
		if absences[last].Missing == current.Missing && absences[last].WholeScope == current.WholeScope {
			return
		}
		absences[last].Until = wholeSeconds(now)
	}
	if current.Missing != "" {
		plan.Status.Absences = append(absences[max(0, len(absences)+1-maxPeriods):], current)
	}
}
