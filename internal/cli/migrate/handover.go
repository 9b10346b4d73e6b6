package migrate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/kyverno"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/probe"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Upstream's policies are namespaced, and this Telark's are not. Its version 0.1 has the first kind, and 0.2 the second.
var policyResources = []schema.GroupVersionResource{
	{Group: "kyverno.io", Version: "v1", Resource: "policies"},
	kyverno.GroupVersion.WithResource("namespacedvalidatingpolicies"),
}

// Policy is one of upstream's Kyverno policies.
type Policy struct {
	Plan, Namespace, Name string

	delete func(context.Context) error
}

func (m *Migration) findPolicies(ctx context.Context) error {
	for _, resource := range policyResources {
		found, err := m.list(ctx, resource, metav1.NamespaceAll, policy.PlanLabel+",app.kubernetes.io/managed-by=telark")
		if err != nil {
			return err
		}
		for _, obj := range found {
			m.read = append(m.read, obj)
			m.Policies = append(m.Policies, Policy{obj.GetLabels()[policy.PlanLabel], obj.GetNamespace(), obj.GetName(), m.deletion(resource, obj)})
		}
	}
	return nil
}

// errNotYet marks a reason that the controllers may remove by themselves.
var errNotYet = errors.New("this Telark's policies are not in effect yet")

// Retire deletes one of upstream's policies, once its plan needs it no more. Otherwise it returns why the policy stays.
func (m *Migration) Retire(ctx context.Context, p Policy, deadline time.Time) (stays, err error) {
	for stays = m.checkReplaced(ctx, p); errors.Is(stays, errNotYet) && time.Now().Before(deadline); stays = m.checkReplaced(ctx, p) {
		time.Sleep(200 * time.Millisecond)
	}
	if stays != nil {
		return stays, nil
	}
	return nil, p.delete(ctx)
}

func (m *Migration) checkReplaced(ctx context.Context, p Policy) error {
	var plan v1alpha1.ProtectionPlan
	stored, err := m.stored("protectionplans").Get(ctx, p.Plan, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return errors.New("its plan is not in this namespace; if the plan is gone, delete the policy yourself")
	} else if err == nil {
		err = runtime.DefaultUnstructuredConverter.FromUnstructured(stored.Object, &plan)
	}
	// The status may still be upstream's, which also calls a plan active.
	switch status := &plan.Status; {
	case err != nil:
		return err
	case approval.NeverSynced(&plan):
		return fmt.Errorf("%w: the controllers have not seen the plan", errNotYet)
	case status.Phase == v1alpha1.PhaseTerminated || status.Phase == v1alpha1.PhaseCanceled:
		return nil
	case status.Phase == v1alpha1.PhasePendingApproval:
		return errors.New("the plan needs an approval here: kubectl telark approve " + plan.Name)
	case status.Phase == v1alpha1.PhaseFailed:
		return fmt.Errorf("the plan has failed: %s", status.Reason)
	case !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionActive) || !meta.IsStatusConditionTrue(status.Conditions, "Ready"):
		return fmt.Errorf("%w: %s", errNotYet, cmp.Or(status.Reason, "the plan is not ready"))
	case !scope.PolicyInput(&plan).Scope.Reaches(p.Namespace):
		return fmt.Errorf("%w: here the plan covers nothing in the namespace %s", errNotYet, p.Namespace)
	}
	return m.probe(ctx, plan.Status.HealthDetail)
}

// probe asks the cluster itself, because the status says only what the controllers saw last.
func (m *Migration) probe(ctx context.Context, policies []v1alpha1.PolicyHealth) error {
	if !slices.ContainsFunc(policies, func(p v1alpha1.PolicyHealth) bool { return p.Purpose == v1alpha1.PurposeFreeze }) {
		return errNotYet
	}
	for _, p := range policies {
		answer, err := m.prober.Policy(ctx, p.PolicyName)
		if err != nil {
			return err
		}
		if answer == probe.Silent || answer == probe.Warned && p.FailureAction == "Enforce" {
			return fmt.Errorf("%w: %s does not answer a probe", errNotYet, p.PolicyName)
		}
	}
	return nil
}
