package integration

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (p plan) policies() []admissionv1.ValidatingAdmissionPolicy {
	var list admissionv1.ValidatingAdmissionPolicyList
	require.NoError(p.t, admin.List(p.t.Context(), &list, client.MatchingLabels{"telark.io/protection-plan": p.name}))
	return list.Items
}

func TestAWindowOpensAndClosesByItself(t *testing.T) {
	t.Parallel()
	namespace, telark := newNamespace(t), kubectl(t, home)
	shop, now := kubectl(t, namespace), time.Now()
	p := createPlan(t, between(planSpec(namespace, v1alpha1.BlockCreate), now.Add(48*time.Hour), now.Add(50*time.Hour)))
	assert.Equal(t, status.CurrentStatus, kstatus(t, p.settles(v1alpha1.PhaseScheduled)))
	assert.Empty(t, p.policies(), "a distant window costs the cluster nothing")
	shop.do(canary)

	move := func(edge string, to time.Time) {
		telark.as(author).do(p.edit(`{"timeRange":{"` + edge + `":"` + to.Format(time.RFC3339) + `"}}`))
	}
	start := time.Now().Add(4 * time.Second).Truncate(time.Second)
	move("startAt", start)
	assert.False(t, p.settles(v1alpha1.PhaseActive).Status.StartedAt.Time.Before(start))
	shop.refused(canary, p.name)

	end := time.Now().Add(3 * time.Second).Truncate(time.Second)
	move("endAt", end)
	ended := p.settles(v1alpha1.PhaseTerminated)
	assert.False(t, ended.Status.TerminatedAt.Time.Before(end))
	assert.Empty(t, ended.Status.RenderedPolicies)
	assert.Empty(t, p.policies())
	shop.do(canary)

	telark.as(author).refused(p.action("reactivate", `{}`), "move spec.timeRange first")
	move("endAt", now.Add(time.Hour))
	assert.Nil(t, p.settles(v1alpha1.PhaseActive).Status.TerminatedAt)
}

func TestAPlanWhoseWindowHasPassedIsAcceptedAndEnds(t *testing.T) {
	t.Parallel()
	p, then := newPlan(t), time.Now().Add(-48*time.Hour)
	out := kubectl(t, home).as(robot).apply(p.manifest(between(inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)), then, then.Add(time.Hour))))
	assert.Contains(t, out, "Warning: spec.timeRange has passed")
	assert.Equal(t, status.CurrentStatus, kstatus(t, p.settles(v1alpha1.PhaseTerminated)))
}

func TestANamespaceIsCoveredFromTheMomentItExists(t *testing.T) {
	t.Parallel()
	namespace := unique("later")
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	assert.Contains(t, meta.FindStatusCondition(p.stored().Status.Conditions, "ScopeResolved").Message, namespace)

	createNamespace(t, namespace)
	kubectl(t, namespace).refused(canary, p.name)
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.True(c, meta.IsStatusConditionTrue(got.Status.Conditions, "ScopeResolved"))
	})
}

func TestEndingOnePlanLeavesThoseThatOverlapIt(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	spec := planSpec(namespace, v1alpha1.BlockCreate)
	canceled, deleted, kept := freeze(t, spec), freeze(t, spec), freeze(t, spec)
	canceled.cancel()
	kubectl(t, home).as(author).do("delete tplan " + deleted.name)
	awaitsFrozen(t, namespace, kept)
	eventually(t, func(c *assert.CollectT) { assert.Empty(c, deleted.policies()) })
	kept.cancel()
	awaitsThawed(t, namespace)
}

func TestPoliciesAreNamedAndOwnedAsDocumented(t *testing.T) {
	t.Parallel()
	p := freeze(t, planSpec(newNamespace(t), v1alpha1.BlockUpdate))
	kubectl(t, home).do("label tplan " + p.name + " kustomize.toolkit.fluxcd.io/name=plans")
	kubectl(t, home).do(p.edit(`{"mode":"audit"}`))
	rendered := p.settles(v1alpha1.PhaseActive).Status.RenderedPolicies

	policies := p.policies()
	require.Len(t, policies, 1)
	got := policies[0]
	assert.Equal(t, []string{"telark-" + p.name + "-bu-" + got.Annotations["telark.io/render-hash"]}, rendered)
	assert.Equal(t, map[string]string{
		"telark.io/protection-plan": p.name, "telark.io/template-id": "block-update", "app.kubernetes.io/managed-by": "telark",
	}, got.Labels)
	assert.Equal(t, author, got.Annotations["telark.io/created-by"])
	assert.Equal(t, p.name, got.Annotations["telark.io/plan-name"])
	assert.Equal(t, admissionv1.Ignore, *got.Spec.FailurePolicy)
	assert.Equal(t, "telark-policy-owner", got.OwnerReferences[0].Name)
}

func TestAFreezeNeverBlinksWhileItsPoliciesAreReplaced(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	original := p.stored().Status.RenderedPolicies[0]
	kubectl(t, home).do(p.edit(`{"exemptions":{"users":["sre"]}}`))

	for slices.Contains(p.stored().Status.RenderedPolicies, original) {
		err := admin.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "x"}}, client.DryRunAll)
		require.True(t, isRefusal(err), "%v", err)
	}
	kubectl(t, namespace).asPrivileged("sre").do(canary)
}

func TestTamperingIsRepairedAndRecorded(t *testing.T) {
	t.Parallel()
	namespace, telark := newNamespace(t), kubectl(t, home)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	name := p.stored().Status.RenderedPolicies[0]

	for i, c := range []struct{ command, finding string }{
		{"delete --wait=false validatingadmissionpolicy NAME", "the policy was deleted"},
		{"delete --wait=false validatingadmissionpolicybinding NAME", "its binding was deleted"},
		{`patch validatingadmissionpolicy NAME --type=merge -p '{"spec":{"validations":[{"expression":"true"}]}}'`, "the policy was edited"},
		{`patch validatingadmissionpolicybinding NAME --type=merge -p '{"spec":{"validationActions":["Warn"]}}'`, "its binding was edited"},
		{"label validatingadmissionpolicy NAME telark.io/protection-plan-", "the policy was edited"},
	} {
		telark.do(strings.Replace(c.command, "NAME", name, 1))
		p.awaits(func(collect *assert.CollectT, got *v1alpha1.ProtectionPlan) {
			require.Len(collect, got.Status.Tampering, i+1)
			assert.Equal(collect, c.finding, got.Status.Tampering[i].Finding)
			assert.Equal(collect, v1alpha1.PlanHealthHealthy, got.Status.Health)
		})
		awaitsFrozen(t, namespace, p)
	}
	p.announces("Tampered", name)
}

func TestAPlanThatCannotBeRenderedStallsAndKeepsItsLastGoodPolicies(t *testing.T) {
	t.Parallel()
	namespace, now := newNamespace(t), time.Now()
	p := freeze(t, between(planSpec(namespace, v1alpha1.BlockCreate), now, now.Add(time.Hour)))
	endAt := func(text string) {
		kubectl(t, home).asPrivileged("backup").do(`patch protectionplans.v1alpha1.telark.io ` + p.name + ` --type=merge -p '{"spec":{"timeRange":{"endAt":"` + text + `"}}}'`)
	}

	endAt("9999-01-01T00:00:00Z") // The CRD takes this year; the API server would not.
	failed := p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Equal(c, v1alpha1.PhaseFailed, got.Status.Phase)
	})
	assert.Equal(t, status.FailedStatus, kstatus(t, failed))
	assert.Contains(t, failed.Status.Reason, "spec.timeRange.endAt")
	assert.Equal(t, v1alpha1.PlanHealthDegraded, failed.Status.Health)
	kubectl(t, namespace).refused(canary, p.name)

	endAt("2999-01-01T00:00:00Z")
	assert.Equal(t, status.CurrentStatus, kstatus(t, p.settles(v1alpha1.PhaseActive)))
}

func TestEachProgramWorksWhileTheOtherIsDown(t *testing.T) {
	namespace, telark := newNamespace(t), kubectl(t, home)
	untouched := freeze(t, planSpec(newNamespace(t), v1alpha1.BlockCreate))
	version := untouched.stored().ResourceVersion

	box.Controllers.Stop()
	p := createPlan(t, inProduction(planSpec(namespace, v1alpha1.BlockCreate)))
	assert.Equal(t, status.InProgressStatus, kstatus(t, p.stored()), "a plan that nobody has looked at is not done")
	telark.as(author).refused(p.approval(), ownChange)
	p.approve()

	box.APIServer.Stop()
	defer func() { require.NoError(t, box.APIServer.Start(t.Context())) }()
	require.NoError(t, box.Controllers.Start(t.Context()))
	p.settles(v1alpha1.PhaseActive)
	kubectl(t, namespace).refused(canary, p.name)
	assert.Equal(t, version, untouched.stored().ResourceVersion, "a restart is no reason to write")
}

func TestPoliciesGoWithTheChartEvenWhenTheControllersAreDead(t *testing.T) {
	namespace := newNamespace(t)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	whileDown(t, func() {
		kubectl(t, home).do("delete clusterrole telark-policy-owner")
		awaitsThawed(t, namespace)
		eventually(t, func(c *assert.CollectT) { assert.Empty(c, p.policies()) })
		require.NoError(t, box.Install(t.Context(), box.Values))
	})
	awaitsFrozen(t, namespace, p)
}
