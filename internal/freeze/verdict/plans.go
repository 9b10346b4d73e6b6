package verdict

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	namespaceIndex = "coveredNamespace"
	// anyNamespace is the index's key for the plans that have a selector.
	anyNamespace = "*"
)

// Index adds an index of plans by covered namespace to a cache. The judge must read from that cache.
func (j *Judge) Index(ctx context.Context, cache client.FieldIndexer) error {
	j.indexed = true
	return cache.IndexField(ctx, &v1alpha1.ProtectionPlan{}, namespaceIndex, func(obj client.Object) []string {
		switch plan := obj.(*v1alpha1.ProtectionPlan); {
		case plan.Status.Approval.ApprovedSpec == nil:
			return nil
		case plan.Status.Approval.ApprovedSpec.Scope.NamespaceSelector != nil:
			return []string{anyNamespace}
		default:
			return scope.PolicyInput(plan).Scope.Named()
		}
	})
}

// Active returns the plans that cover a namespace and whose policies are in effect. Do not modify them.
func (j *Judge) Active(ctx context.Context, namespace string) ([]v1alpha1.ProtectionPlan, error) {
	return j.covering(ctx, namespace, inEffect)
}

// ActiveNow is Active for a write that is under way. A cache lags, so it reads a plan that is about to take effect from live.
// If that fails, it still returns the other plans.
func (j *Judge) ActiveNow(ctx context.Context, namespace string, live client.Reader) ([]v1alpha1.ProtectionPlan, error) {
	plans, err := j.covering(ctx, namespace, func(plan *v1alpha1.ProtectionPlan) bool { return inEffect(plan) || imminent(plan) })
	for i := range plans {
		if inEffect(&plans[i]) {
			continue
		}
		var current v1alpha1.ProtectionPlan // The cached plan shares its fields with the cache.
		err = errors.Join(err, client.IgnoreNotFound(live.Get(ctx, client.ObjectKeyFromObject(&plans[i]), &current)))
		plans[i] = current
	}
	return slices.DeleteFunc(plans, func(plan v1alpha1.ProtectionPlan) bool { return !inEffect(&plan) }), err
}

func inEffect(plan *v1alpha1.ProtectionPlan) bool {
	// The first writes to a new namespace come before the status shows that the plan has something to cover.
	active := meta.FindStatusCondition(plan.Status.Conditions, v1alpha1.ConditionActive)
	return active != nil && (active.Status == metav1.ConditionTrue || active.Reason == v1alpha1.ReasonNothingToCover)
}

// imminent reports whether a plan's policies are written, and only a probe or its window's start is missing.
func imminent(plan *v1alpha1.ProtectionPlan) bool {
	return scope.Armed(plan) && (plan.Status.Phase == v1alpha1.PhaseScheduled || plan.Status.Phase == v1alpha1.PhaseActive)
}

// Open returns the plans whose window is open in a namespace, whether or not their policies are in place.
func (j *Judge) Open(ctx context.Context, namespace string, now time.Time) ([]v1alpha1.ProtectionPlan, error) {
	return j.covering(ctx, namespace, func(plan *v1alpha1.ProtectionPlan) bool {
		schedule, err := window.InForce(plan)
		return err == nil && approval.HasUnexpiredEffectiveSpec(plan, now) && schedule.Open(now)
	})
}

// InForce returns the plans that cover a namespace and have a current or future window.
func (j *Judge) InForce(ctx context.Context, namespace string, now time.Time) ([]v1alpha1.ProtectionPlan, error) {
	return j.covering(ctx, namespace, func(plan *v1alpha1.ProtectionPlan) bool {
		return plan.DeletionTimestamp == nil && approval.HasUnexpiredEffectiveSpec(plan, now)
	})
}

func (j *Judge) covering(ctx context.Context, namespace string, counts func(*v1alpha1.ProtectionPlan) bool) ([]v1alpha1.ProtectionPlan, error) {
	candidates, err := j.candidates(ctx, namespace)
	if err != nil {
		return nil, err
	}
	// A namespace is frozen from its first write, which may come before the plan's status lists it.
	found := sync.OnceValues(func() (*corev1.Namespace, error) {
		found := &corev1.Namespace{}
		return found, client.IgnoreNotFound(j.plans.Get(ctx, client.ObjectKey{Name: namespace}, found))
	})
	var plans []v1alpha1.ProtectionPlan
	for i := range candidates {
		plan := &candidates[i]
		if plan.Status.Approval.ApprovedSpec == nil || !counts(plan) {
			continue
		}
		covered := scope.PolicyInput(plan).Scope
		concerned := covered.Concerns(namespace)
		if !concerned && covered.HasSelector() {
			in, err := found()
			if err != nil {
				return nil, err
			}
			concerned = in.Name != "" && covered.Selects(namespace, in.Labels)
		}
		if concerned {
			plans = append(plans, *plan)
		}
	}
	return plans, nil
}

func (j *Judge) candidates(ctx context.Context, namespace string) (plans []v1alpha1.ProtectionPlan, _ error) {
	filters := []client.MatchingFields{nil}
	if j.indexed && namespace != "" {
		filters = []client.MatchingFields{{namespaceIndex: namespace}, {namespaceIndex: anyNamespace}}
	}
	for _, filter := range filters {
		var list v1alpha1.ProtectionPlanList
		options := []client.ListOption{client.InNamespace(j.namespace), client.UnsafeDisableDeepCopy}
		if filter != nil {
			options = append(options, filter)
		}
		if err := j.plans.List(ctx, &list, options...); err != nil {
			return nil, err
		}
		plans = append(plans, list.Items...)
	}
	return plans, nil
}
