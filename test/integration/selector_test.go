package integration

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// selecting returns a spec for the namespaces that have a label with the value prod.
func selecting(key string, templates ...v1alpha1.TemplateID) v1alpha1.ProtectionPlanSpec {
	spec := planSpec("", templates...)
	spec.Scope.Namespaces, spec.Scope.NamespaceSelector = nil, &metav1.LabelSelector{MatchLabels: map[string]string{key: "prod"}}
	return spec
}

func labelledNamespace(t *testing.T, labels map[string]string) string {
	name := unique("ns")
	require.NoError(t, admin.Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}))
	return name
}

func (p plan) lists(namespaces ...string) {
	p.t.Helper()
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.ElementsMatch(c, namespaces, got.Status.Namespaces)
	})
}

func TestASelectorFreezesANewNamespaceFromItsFirstWrite(t *testing.T) {
	t.Parallel()
	key, listed, other := unique("tier"), newNamespace(t), newNamespace(t)
	spec := inProduction(selecting(key, v1alpha1.BlockAll))
	spec.Scope.Namespaces = []string{listed}
	p, dave := freeze(t, spec), kubectl(t, home).asPrivileged("dave")

	fresh := labelledNamespace(t, map[string]string{key: "prod"})
	require.ErrorContains(t, createCanary(t, fresh), p.name)
	require.ErrorContains(t, createCanary(t, listed), p.name)
	require.NoError(t, createCanary(t, other))
	kubectl(t, fresh).asPrivileged("dave").refused("create configmap first", p.name)

	dave.do("label namespace " + other + " default " + key + "=prod")
	t.Cleanup(func() { dave.do("label namespace default " + key + "-") })
	awaitsFrozen(t, other, p)
	p.lists(fresh, listed, other)
	require.NoError(t, createCanary(t, "default"), "it is excluded")
	dave.refused("label namespace "+fresh+" "+key+"-", refusedAs, "keep-labels")
	p.hasViolations("refused dave CREATE ConfigMap/first block-all 1", "refused dave UPDATE Namespace/"+fresh+" keep-labels 1")
	p.reports(func(c *assert.CollectT, r *v1beta1.PlanReport) {
		assert.ElementsMatch(c, []string{fresh, other}, r.SelectedNamespaces)
	})

	kubectl(t, home).as(author).do(p.edit(`{"scope":{"namespaceSelector":{"matchLabels":{"never":""}}}}`))
	assert.Equal(t, v1alpha1.ApprovalPending, p.settles(v1alpha1.PhaseActive).Status.Approval.State)
	require.ErrorContains(t, createCanary(t, fresh), p.name)
}

func TestNoChangeOfLabelsEscapesAnApprovedPlanBeforeItsWindow(t *testing.T) {
	t.Parallel()
	key, now := unique("tier"), time.Now()
	namespace := labelledNamespace(t, map[string]string{key: "prod"})
	spec := between(inProduction(selecting(key, v1alpha1.BlockCreate)), now.Add(48*time.Hour), now.Add(72*time.Hour))
	spec.Scope.NamespaceSelector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "thaw", Operator: metav1.LabelSelectorOpNotIn, Values: []string{"yes"}}}
	spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"dave"}}
	p, dave := createPlan(t, spec), kubectl(t, home).asPrivileged("dave")
	p.lists(namespace)
	p.approve()
	guard := p.settles(v1alpha1.PhaseScheduled).Status.RenderedPolicies
	require.Len(t, guard, 1)
	dave.refused("label namespace "+namespace+" "+key+"-", "keep-labels")
	dave.refused("label namespace "+namespace+" thaw=yes", "keep-labels")
	dave.refused(`patch namespace `+namespace+` --subresource=status -p '{"metadata":{"labels":{"thaw":"yes"}}}'`, "keep-labels")
	dave.do("label namespace " + namespace + " thaw=no")

	// Someone who may write admission policies gets past the guard, by being quicker than its repair.
	binding := &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: metav1.ObjectMeta{Name: guard[0]}}
	unlabel := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{"`+key+`":null}}}`))
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		require.NoError(c, client.IgnoreNotFound(admin.Delete(t.Context(), binding)))
		assert.NoError(c, admin.Patch(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}, unlabel))
	}, patience, 10*time.Millisecond)
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Equal(c, []string{namespace}, got.Status.Selection.Departed)
	})
	kubectl(t, home).as(author).do(p.edit(`{"timeRange":{"startAt":"2020-01-01T00:00Z"}}`))
	p.approve()
	p.settles(v1alpha1.PhaseActive)
	require.ErrorContains(t, createCanary(t, namespace), p.name)
}

func TestAnUnapprovedSelectorFollowsIntoNoNamespaceThatRequiresApproval(t *testing.T) {
	t.Parallel()
	key := unique("tier")
	first := labelledNamespace(t, map[string]string{key: "prod"})
	p := freeze(t, selecting(key, v1alpha1.BlockCreate))

	guarded := labelledNamespace(t, map[string]string{key: "prod", "telark.io/approval": "required"})
	require.NoError(t, createCanary(t, guarded))
	kubectl(t, home).do("label namespace " + first + " telark.io/approval=required")
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Equal(c, v1alpha1.ApprovalPending, got.Status.Approval.State)
	})
	p.settles(v1alpha1.PhaseActive)
	require.ErrorContains(t, createCanary(t, first), p.name)
	require.NoError(t, createCanary(t, guarded))

	p.approve()
	p.settles(v1alpha1.PhaseActive)
	require.ErrorContains(t, createCanary(t, guarded), p.name)
}

func TestABadSelectorIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	p, spec := newPlan(t), selecting("no good", v1alpha1.BlockCreate)
	spec.Scope.NamespaceSelector.MatchExpressions = []metav1.LabelSelectorRequirement{{Key: "a", Operator: "Like"}, {Key: "b", Operator: metav1.LabelSelectorOpIn}}
	kubectl(t, home).as(author).reading(p.manifest(spec)).refused("apply -f -", "namespaceSelector.matchLabels", "not a valid selector operator", "must be specified")
	spec = selecting("tier", v1alpha1.BlockCreate)
	spec.Scope.Type, spec.Scope.ApplicationRefs = v1alpha1.ScopeApplications, []string{"web"}
	kubectl(t, home).as(author).reading(p.manifest(spec)).refused("apply -f -", "only a scope of type namespaces has a selector")
}
