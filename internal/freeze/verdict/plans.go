package verdict

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const namespaceIndex = "coveredNamespace"

// Index adds an index of plans by covered namespace to a cache. The judge must read from that cache.
func (j *Judge) Index(ctx context.Context, cache client.FieldIndexer) error {
	j.indexed = true
	return cache.IndexField(ctx, &v1alpha1.ProtectionPlan{}, namespaceIndex, func(obj client.Object) []string {
		if plan := obj.(*v1alpha1.ProtectionPlan); plan.Status.Approval.ApprovedSpec != nil {
			return scope.PolicyInput(plan).Scope.Named()
		}
		return nil
	})
}

// Active returns the plans that cover a namespace and whose policies are in effect. Do not modify them.
func (j *Judge) Active(ctx context.Context, namespace string) ([]v1alpha1.ProtectionPlan, error) {
	return j.covering(ctx, namespace, func(plan *v1alpha1.ProtectionPlan) bool {
		// The first writes to a new namespace come before the status shows that the plan has something to cover.
		active := meta.FindStatusCondition(plan.Status.Conditions, v1alpha1.ConditionActive)
		return active != nil && (active.Status == metav1.ConditionTrue || active.Reason == v1alpha1.ReasonNothingToCover)
	})
}

// Open returns the plans whose window is open in a namespace, whether or not their policies are in place.
func (j *Judge) Open(ctx context.Context, namespace string, now time.Time) ([]v1alpha1.ProtectionPlan, error) {
	return j.covering(ctx, namespace, func(plan *v1alpha1.ProtectionPlan) bool {
		schedule, err := window.Of(plan.Status.Approval.ApprovedSpec)
		return err == nil && approval.HasUnexpiredEffectiveSpec(plan, now) && schedule.Open(now)
	})
}

func (j *Judge) covering(ctx context.Context, namespace string, counts func(*v1alpha1.ProtectionPlan) bool) ([]v1alpha1.ProtectionPlan, error) {
	var list v1alpha1.ProtectionPlanList
	options := []client.ListOption{client.InNamespace(j.namespace), client.UnsafeDisableDeepCopy}
	if j.indexed && namespace != "" {
		options = append(options, client.MatchingFields{namespaceIndex: namespace})
	}
	err := j.plans.List(ctx, &list, options...)
	var plans []v1alpha1.ProtectionPlan
	for i := range list.Items {
		if plan := &list.Items[i]; plan.Status.Approval.ApprovedSpec != nil && counts(plan) && scope.PolicyInput(plan).Scope.Concerns(namespace) {
			plans = append(plans, *plan)
		}
	}
	return plans, err
}
