package insight

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const week = 7 * 24 * time.Hour

// coveringPlans returns false where the rules about production have nothing to say.
func (r reporter) coveringPlans() ([]v1alpha1.ProtectionPlan, bool) {
	if r.stage != Production {
		return nil, false
	}
	plans, known := r.cluster.Plans(r.name.Namespace)
	if !known {
		r.keepOwn()
	}
	return slices.DeleteFunc(slices.Clone(plans), func(plan v1alpha1.ProtectionPlan) bool {
		spec := plan.Status.Approval.ApprovedSpec
		stopsChanges := func(p v1alpha1.PlanPolicy) bool {
			return p.TemplateID != v1alpha1.BlockExec && p.TemplateID != v1alpha1.BlockOperatorUpgrades
		}
		return !slices.ContainsFunc(spec.Policies, stopsChanges) ||
			spec.Scope.Type == v1alpha1.ScopeApplications && !slices.Contains(spec.Scope.ApplicationRefs, r.app.Name)
	}), known
}

func productionUncovered(r reporter) {
	if plans, applies := r.coveringPlans(); applies && len(plans) == 0 {
		r.report(nil, v1alpha1.InsightWarning, "It runs in production, and no plan covers it now or later",
			"the name or the labels of the namespace "+r.name.Namespace+" say production")
	}
}

func productionAuditOnly(r reporter) {
	plans, _ := r.coveringPlans()
	var evidence []string
	for _, plan := range plans {
		if plan.Status.Approval.ApprovedSpec.Mode == v1alpha1.ModeEnforce {
			return
		}
		evidence = append(evidence, "the plan "+plan.Name+" has the mode audit")
	}
	if slices.Sort(evidence); len(evidence) > 0 {
		r.report(nil, v1alpha1.InsightWarning, "It runs in production, and the plans that cover it only audit", evidence...)
	}
}

func changedAgainstPlan(r reporter) {
	for _, entry := range r.app.Status.History.ChangeLog {
		if until := entry.DetectedAt.Add(week); entry.Generation == r.status.Generation && len(entry.ContradictsPlans) > 0 && r.now.Before(until) {
			r.wakeAt(until)
			r.report(nil, v1alpha1.InsightWarning,
				fmt.Sprintf("Its latest change, generation %d by %s, is against the plan %s",
					entry.Generation, strings.Join(change.Contradictors(entry), ", "), strings.Join(entry.ContradictsPlans, ", ")),
				entry.Summary)
		}
	}
}
