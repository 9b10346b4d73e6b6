package integration

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (a app) tryToRelease() error {
	deployment := &appsv1.Deployment{}
	deployment.Namespace, deployment.Name = a.namespace, "web"
	return admin.Patch(a.t.Context(), deployment, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"minReadySeconds":1}}`)), client.DryRunAll)
}

func TestAPlanForAnApplicationSaysWhereItReachesAndIsNarrowedOnlyWithApproval(t *testing.T) {
	t.Parallel()
	production, other, empty := deployApp(t), newNamespace(t), newNamespace(t)
	staging := app{kubectl(t, other), production.name, other}
	staging.records(func() { staging.apply(staging.manifests()) })
	both := slices.Sorted(slices.Values([]string{production.namespace, other}))
	reach := "in every namespace, which now means " + strings.Join(both, ", ")

	p, spec, plugin := newPlan(t), inProduction(production.planSpec(v1alpha1.BlockAll)), telark(t, approver)
	writer := kubectl(t, home).as(author)
	assert.Contains(t, writer.apply(p.manifest(spec)), reach)
	assert.Equal(t, both, p.settles(v1alpha1.PhasePendingApproval).Status.Namespaces)
	plugin.do("approve --yes "+p.name, reach)
	plugin.do("status", reach)

	spec.Scope.Namespaces = []string{production.namespace, empty}
	warnings := writer.apply(p.manifest(spec))
	assert.Contains(t, warnings, "there is no installation in "+empty)
	assert.NotContains(t, warnings, "in every namespace")
	assert.Equal(t, "EditPending", reasonOf(p.settles(v1alpha1.PhaseActive).Status.Conditions, "Approved"))
	require.ErrorContains(t, staging.tryToRelease(), p.name)

	p.approve()
	assert.Equal(t, []string{production.namespace}, p.settles(v1alpha1.PhaseActive).Status.Namespaces)
	assert.NoError(t, staging.tryToRelease())
	assert.ErrorContains(t, production.tryToRelease(), p.name)
	release := telark(t, "").reading(strings.Replace(staging.manifests(), "web:v1", "web:v2", 1))
	release.do("can-i -f - -n " + other)
	release.exits(1, "can-i -f - -n "+production.namespace, p.name)

	kubectl(t, home).as(approver).refused(p.action("cancel", `{"reason":"done","namespace":"`+other+`","release":"blue"}`),
		"spec.namespace: Forbidden", "spec.release: Forbidden")
}

func TestListingANamespaceThatRequiresApprovalNeedsItBeforeTheApplicationArrives(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.do("label namespace " + a.namespace + " telark.io/approval=required")
	spec := a.planSpec(v1alpha1.BlockAll)
	spec.Scope.Namespaces = []string{a.namespace}
	assert.True(t, createPlan(t, spec).settles(v1alpha1.PhasePendingApproval).Status.Approval.Required)
}
