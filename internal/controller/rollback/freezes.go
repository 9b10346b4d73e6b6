package rollback

import (
	"context"
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (x *execution) checkFreezes(ctx context.Context) error {
	return planner.CheckFreezes(ctx, x.Judge, x.record, x.record.ExemptGroups, x.steps, x.Clock.Now())
}

const maxPlanRollbacks = 20

func (x *execution) recordAgainstPlans(ctx context.Context) error {
	for _, name := range x.record.ContradictsPlans {
		plan, noted := &v1alpha1.ProtectionPlan{}, false
		plan.Namespace, plan.Name = x.Namespace, name
		entry := v1alpha1.PlanRollback{Application: x.app.Name, ID: x.record.ID, By: x.record.TriggeredBy, At: x.record.TriggeredAt}
		err := updateStatus(ctx, x.Live, plan, func() {
			listed := plan.Status.Rollbacks
			if noted = !slices.ContainsFunc(listed, func(r v1alpha1.PlanRollback) bool { return r.ID == entry.ID }); noted {
				plan.Status.Rollbacks = append(listed[max(0, len(listed)+1-maxPlanRollbacks):], entry)
			}
		})
		if client.IgnoreNotFound(err) != nil {
			return err
		}
		if noted {
			x.Events.Warn(plan, "RollbackAllowed", fmt.Sprintf("%s rolls back %s during the freeze (%s)", entry.By, entry.Application, entry.ID))
		}
	}
	return nil
}
