package planner

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/verdict"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// ErrFrozen means that an enforcing plan forbids a rollback.
var ErrFrozen = errors.New("a rollback needs allowRollback in the plan, or an exception")

// CheckFreezes evaluates the plans as if the requester wrote the steps. Admission would not refuse them, because
// the controllers are exempt. It sets the record's ContradictsPlans, and its ExemptGroups from the requester's groups.
func CheckFreezes(ctx context.Context, judge *verdict.Judge, record *v1alpha1.RollbackRecord, groups []string, steps []Step, now time.Time) error {
	plans, err := judge.Open(ctx, record.Namespace, now)
	if err != nil {
		return err
	}
	// Only the controllers mark an exception as ended, and they may be down.
	for i := range plans {
		plans[i].Status.Exceptions = slices.DeleteFunc(slices.Clone(plans[i].Status.Exceptions), func(e v1alpha1.Exception) bool { return !exception.Live(e, now) })
	}
	record.ExemptGroups = slices.DeleteFunc(slices.Clone(groups), func(group string) bool {
		return !slices.ContainsFunc(plans, func(plan v1alpha1.ProtectionPlan) bool {
			return slices.Contains(ptr.Deref(plan.Status.Approval.ApprovedSpec.Exemptions, v1alpha1.PlanExemptions{}).Groups, group) ||
				slices.Contains(exception.Holders(plan.Status.Exceptions, now).Groups, group)
		})
	})
	requester := &user.DefaultInfo{Name: record.TriggeredBy, Groups: record.ExemptGroups}
	for _, step := range steps {
		if !step.Writes() {
			continue
		}
		var before runtime.Object
		if step.Current != nil {
			before = step.Current
		}
		verdicts, err := judge.Judge(ctx, plans, verdict.Write(step.Kind, step.Ref, before, step.Target, requester))
		if err != nil {
			return err
		}
		for _, v := range verdicts {
			if v.Refused && !ptr.Deref(v.Plan.Status.Approval.ApprovedSpec.AllowRollback, false) {
				return fmt.Errorf("%s: %s; %w", step.Ref, v.Message, ErrFrozen)
			}
			if !slices.Contains(record.ContradictsPlans, v.Plan.Name) {
				record.ContradictsPlans = append(record.ContradictsPlans, v.Plan.Name)
			}
		}
	}
	return nil
}
