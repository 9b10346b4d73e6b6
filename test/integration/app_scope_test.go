package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (a app) planSpec(templates ...v1alpha1.TemplateID) v1alpha1.ProtectionPlanSpec {
	spec := planSpec(a.namespace, templates...)
	spec.Scope = appScope(a.name)
	return spec
}

func (p plan) covers(suffix string) {
	p.t.Helper()
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Contains(c, fmt.Sprint(got.Status.Covered), suffix)
	})
	p.settles(v1alpha1.PhaseActive)
}

func TestAPlanCoversItsApplicationAndNotTheNeighbours(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.do("create deployment web-neighbour --image=other:v1")
	spec := a.planSpec(v1alpha1.BlockCreate, v1alpha1.BlockUpdate, v1alpha1.BlockDelete)
	spec.Scope.Exclusions = &v1alpha1.ScopeExclusions{Resources: []v1alpha1.ResourceRef{{Namespace: a.namespace, Kind: "ConfigMap", Name: "settings"}}}
	p := freeze(t, spec)

	for _, command := range []string{
		setImage, "scale deploy/web --replicas=5", "delete service web", "delete namespace " + a.namespace,
		"create -f testdata/autoscaler.yaml", "label deploy web app=elsewhere",
		"label --overwrite deploy web-neighbour app=" + strings.ToUpper(a.name),
	} {
		a.refused(command, p.name)
	}
	for _, command := range []string{
		editConfig, "scale deploy/web-neighbour --replicas=2", "delete pod -l app=web-neighbour", "create configmap unrelated", "delete deploy web-neighbour",
	} {
		a.do(command)
	}
}

func TestWhatAPlanCoversOnlyGrowsDuringItsWindow(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	p := createPlan(t, a.planSpec(v1alpha1.BlockConfigSecretResourceChanges))
	assert.Equal(t, "NotFound", reasonOf(p.settles(v1alpha1.PhaseActive).Status.Conditions, "ScopeResolved"))

	a.apply(a.manifests())
	p.covers("/ConfigMap/settings")
	a.do("create configmap joiner")
	a.do(patchPod(`{"containers":[{"name":"server","envFrom":[{"configMapRef":{"name":"joiner"}}]}]}`))
	p.covers("/ConfigMap/joiner")
	a.refused("delete configmap joiner", p.name)
	a.refused(editConfig, p.name)

	kubectl(t, home).do("delete tapp " + a.name)
	a.hasReason("Published", "Created")
	a.refused(editConfig, p.name)
	kubectl(t, home).refused(`patch tcfg default --dry-run=server --type=merge -p '{"spec":{"excludedNamespaces":["`+a.namespace+`"]}}'`, p.name)
}

func TestAScopeTooLargeForOnePolicyIsSplit(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	owner := a.do("create deployment " + a.name + " --image=web:v1 -o jsonpath={.metadata.uid}")
	name := func(i int) string { return fmt.Sprintf("%s-%03d", strings.Repeat("long", 60), i) }
	for i := range 200 {
		object := metav1.ObjectMeta{Namespace: a.namespace, Name: name(i), OwnerReferences: []metav1.OwnerReference{{APIVersion: "apps/v1", Kind: "Deployment", Name: a.name}}}
		object.OwnerReferences[0].UID = types.UID(owner)
		require.NoError(t, admin.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: object}))
	}
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.EqualValues(c, 201, status.ResourceCount)
	})
	p := freeze(t, a.planSpec(v1alpha1.BlockDelete))
	assert.Len(t, p.stored().Status.RenderedPolicies, 2)
	for _, i := range []int{0, 199} {
		a.refused("delete serviceaccount "+name(i), p.name)
	}
}

func TestAnUnapprovedPlanDoesNotFollowItsApplicationIntoAGuardedNamespace(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.do("label namespace " + a.namespace + " telark.io/approval=required")
	p := freeze(t, a.planSpec(v1alpha1.BlockUpdate))
	a.apply(a.manifests())
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Equal(c, v1alpha1.ApprovalPending, got.Status.Approval.State)
	})
	assert.Empty(t, p.settles(v1alpha1.PhaseActive).Status.RenderedPolicies)
	p.approve()
	p.covers("/Deployment/web")
	a.refused(setImage, p.name)
}
