package integration

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// planSpec returns a permanent, enforcing spec that needs no approval.
func planSpec(namespace string, templates ...v1alpha1.TemplateID) v1alpha1.ProtectionPlanSpec {
	spec := v1alpha1.ProtectionPlanSpec{
		Scope: v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: []string{namespace}},
		Mode:  v1alpha1.ModeEnforce, TimeMode: v1alpha1.TimeModePermanent,
	}
	for _, id := range templates {
		spec.Policies = append(spec.Policies, v1alpha1.PlanPolicy{TemplateID: id})
	}
	return spec
}

func appScope(applications ...string) v1alpha1.PlanScope {
	return v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications, ApplicationRefs: applications}
}

func inProduction(spec v1alpha1.ProtectionPlanSpec) v1alpha1.ProtectionPlanSpec {
	spec.EnvironmentRef = "Production"
	return spec
}

func between(spec v1alpha1.ProtectionPlanSpec, start, end time.Time) v1alpha1.ProtectionPlanSpec {
	spec.TimeMode = v1alpha1.TimeModeTimeRange
	spec.TimeRange = &v1alpha1.TimeRange{StartAt: start.Format(time.RFC3339), EndAt: end.Format(time.RFC3339)}
	return spec
}

// plan is a handle on a ProtectionPlan.
type plan struct {
	t    *testing.T
	name string
}

// newPlan names a plan, which is removed when the test ends.
func newPlan(t *testing.T) plan {
	p := plan{t, unique("plan")}
	t.Cleanup(func() {
		// The admin may be the plan's author, and so unable to cancel it.
		janitor, request := clientAs(t, "janitor", "system:masters"), &v1beta1.PlanAction{Spec: v1beta1.ActionSpec{Reason: "the test is over"}}
		_ = janitor.SubResource("cancel").Create(context.Background(), p.served(), request) // It may have ended already.
		require.NoError(t, client.IgnoreNotFound(admin.Delete(context.Background(), p.served())))
	})
	return p
}

func (p plan) served() *v1beta1.ProtectionPlan {
	return &v1beta1.ProtectionPlan{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: p.name}}
}

// decide is for setting a test up, which takes a tenth of the time without kubectl.
func (p plan) decide(subresource string, request client.Object) {
	p.t.Helper()
	require.NoError(p.t, clientAs(p.t, approver).SubResource(subresource).Create(p.t.Context(), p.served(), request))
}

func createPlan(t *testing.T, spec v1alpha1.ProtectionPlanSpec) plan {
	t.Helper()
	p := newPlan(t)
	served := p.served()
	served.Spec = spec
	require.NoError(t, clientAs(t, author).Create(t.Context(), served))
	return p
}

// freeze creates a plan, has it approved if need be, and waits until it is in effect.
func freeze(t *testing.T, spec v1alpha1.ProtectionPlanSpec) plan {
	t.Helper()
	p := createPlan(t, spec)
	if spec.EnvironmentRef == "Production" {
		p.approve()
	}
	p.settles(v1alpha1.PhaseActive)
	return p
}

func (p plan) manifest(spec v1alpha1.ProtectionPlanSpec) string {
	return toJSON(p.t, v1beta1.ProtectionPlan{
		TypeMeta:   metav1.TypeMeta{APIVersion: "telark.io/v1beta1", Kind: "ProtectionPlan"},
		ObjectMeta: metav1.ObjectMeta{Name: p.name, Namespace: home},
		Spec:       spec,
	})
}

func (p plan) action(subresource, spec string) string {
	return fmt.Sprintf(`patch tplan %s --subresource=%s --type=merge -p '{"spec":%s}'`, p.name, subresource, spec)
}

func (p plan) approval() string { return p.action("approve", `{"decision":"approve"}`) }
func (p plan) rejection() string {
	return p.action("approve", `{"decision":"reject","comment":"not now"}`)
}
func (p plan) edit(spec string) string {
	return fmt.Sprintf(`patch tplan %s --type=merge -p '{"spec":%s}'`, p.name, spec)
}

func (p plan) approve() {
	p.t.Helper()
	p.decide("approve", &v1beta1.PlanApproval{Spec: v1beta1.PlanApprovalSpec{Decision: v1beta1.DecisionApprove}})
}

func (p plan) cancel() {
	p.t.Helper()
	p.decide("cancel", &v1beta1.PlanAction{Spec: v1beta1.ActionSpec{Reason: "done"}})
	p.settles(v1alpha1.PhaseCanceled)
}

// stored reads v1alpha1, which works while the API server is down.
func (p plan) stored() *v1alpha1.ProtectionPlan {
	p.t.Helper()
	return p.awaits(func(*assert.CollectT, *v1alpha1.ProtectionPlan) {})
}

func (p plan) awaits(check func(*assert.CollectT, *v1alpha1.ProtectionPlan)) *v1alpha1.ProtectionPlan {
	p.t.Helper()
	return awaitsObject(p.t, p.name, &v1alpha1.ProtectionPlanList{}, check)
}

// settles waits until the controllers have caught up with the plan, in the given phase.
func (p plan) settles(phase v1alpha1.PlanPhase) *v1alpha1.ProtectionPlan {
	p.t.Helper()
	return p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Equal(c, phase, got.Status.Phase, got.Status.Reason)
		assert.Equal(c, got.Generation, got.Status.ObservedGeneration)
		assert.True(c, meta.IsStatusConditionTrue(got.Status.Conditions, "Ready"), "%v", got.Status.Conditions)
	})
}

func reasonOf(conditions []metav1.Condition, conditionType string) string {
	if condition := meta.FindStatusCondition(conditions, conditionType); condition != nil {
		return condition.Reason
	}
	return ""
}

// canary is a write that block-create refuses, and that leaves nothing behind.
const canary = "create configmap canary --dry-run=server"
