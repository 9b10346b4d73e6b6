package migrate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// installTime is allowed for installing this Telark. From the stop of upstream until then, nothing opens a window.
const installTime = 30 * time.Minute

// Plan says what becomes of a plan that this Telark has not seen yet.
type Plan struct {
	Name         string
	Was, Becomes v1alpha1.PlanPhase
	Remark       string
}

func (m *Migration) surveyPlans(plans []v1alpha1.ProtectionPlan) {
	schema, schemaErr := validation.LoadSchema("protectionplans")
	for i := range plans {
		plan := &plans[i]
		if !approval.NeverSynced(plan) {
			continue
		}
		if schemaErr != nil {
			m.obstruct("ProtectionPlan", plan.Name, schemaErr)
			continue
		}
		invalid := schema.Validate(context.Background(), plan, append(validation.PlanName(plan.Name), validation.Params(&plan.Spec)...))
		schedule, err := window.Of(&plan.Spec)
		if err := errors.Join(validation.Brief(invalid).ToAggregate(), err, policy.CheckRenderable(&plan.Spec)); err != nil {
			m.obstruct("ProtectionPlan", plan.Name, err)
			continue
		}
		fate := m.fateOf(plan, schedule)
		if fate.Becomes == v1alpha1.PhaseActive && (fate.Was == v1alpha1.PhaseTerminated || fate.Was == v1alpha1.PhaseDraft) {
			m.Obstacles = append(m.Obstacles, fmt.Sprintf("Cancel or delete the plan %s. It is %s upstream, but its window is open, so it would apply here.", plan.Name, fate.Was))
		}
		if opens := schedule.At(m.now).Start; fate.Becomes == v1alpha1.PhaseScheduled && !m.Installed && len(m.Changes) > 0 && opens.Sub(m.now) < installTime {
			m.Obstacles = append(m.Obstacles, fmt.Sprintf("Wait until the plan %s is active. It opens at %s, which could be before this Telark is installed.",
				plan.Name, opens.UTC().Format(time.RFC3339)))
		}
		m.Plans = append(m.Plans, fate)
	}
}

// fateOf decides as the controllers will. It does not know which namespaces an application will be found in.
func (m *Migration) fateOf(stored *v1alpha1.ProtectionPlan, schedule window.Schedule) Plan {
	plan, now := stored.DeepCopy(), m.now
	approval.Adopt(plan)
	approval.Sync(plan, approval.AskedFor(&plan.Spec) || slices.ContainsFunc(m.guarded, policy.Listed(plan.Spec.Scope).Reaches), now)
	fate := Plan{Name: plan.Name, Was: stored.Status.Phase}
	if status := plan.Status.Approval; status.Imported {
		fate.Remark = "The approval of " + status.ApprovedBy + " is marked as imported"
	}
	switch {
	case approval.Canceled(plan):
		fate.Becomes = v1alpha1.PhaseCanceled
	case approval.Waiting(plan, now):
		fate.Becomes, fate.Remark = v1alpha1.PhasePendingApproval, "Someone must approve it here"
	case !approval.HasUnexpiredEffectiveSpec(plan, now):
		fate.Becomes = v1alpha1.PhaseTerminated
	case schedule.Open(now):
		fate.Becomes = v1alpha1.PhaseActive
	default:
		fate.Becomes = v1alpha1.PhaseScheduled
		fate.Remark = strings.TrimPrefix(fate.Remark+". Install this Telark before "+schedule.At(now).Start.UTC().Format(time.RFC3339), ". ")
	}
	if fate.Becomes == v1alpha1.PhaseActive && fate.Was != v1alpha1.PhaseActive {
		fate.Remark = "Its window is open, so it starts to apply. Cancel it first if it should not"
	}
	return fate
}
