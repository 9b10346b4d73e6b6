package scope

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAScopeThatOutgrowsItsLimitKeepsWhatItCovered(t *testing.T) {
	const nameBytes = 64
	var members []string
	for i := range maxCoveredBytes/nameBytes + 1 {
		members = append(members, fmt.Sprintf("shop/Secret/%0*d", nameBytes-len("shop/Secret/"), i))
	}
	plan := &v1alpha1.ProtectionPlan{}
	plan.Status.Approval.ApprovedSpec = &v1alpha1.ProtectionPlanSpec{Scope: v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications, ApplicationRefs: []string{"web"}}}
	require.NoError(t, Cover(plan, Resolved{Members: map[string][]string{"web": members[1:]}}))
	assert.ErrorContains(t, Cover(plan, Resolved{Members: map[string][]string{"web": members[:1]}}), "more than 512 KiB")
	assert.Equal(t, policy.ScopeOf(plan.Status.Approval.ApprovedSpec.Scope, members[1:]...), PolicyInput(plan).Scope)
}

func TestListedNamespacesNarrowWhatAPlanHasCoveredAndWidenNothing(t *testing.T) {
	pods := func(namespace string) v1alpha1.LabelSet {
		return v1alpha1.LabelSet{Namespace: namespace, Labels: map[string]string{"app": "web"}}
	}
	resolved := Resolved{
		Members:     map[string][]string{"web": {"prod/Deployment/web", "staging/Deployment/web"}},
		Connections: map[string]v1alpha1.Connections{"web": {PodLabels: []v1alpha1.LabelSet{pods("prod"), pods("staging")}}},
	}
	plan := &v1alpha1.ProtectionPlan{}
	spec := &v1alpha1.ProtectionPlanSpec{Scope: v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications, ApplicationRefs: []string{"web"}}}
	plan.Status.Approval.ApprovedSpec = spec
	require.NoError(t, Cover(plan, resolved))
	assert.Equal(t, []string{"prod", "staging"}, PolicyInput(plan).Scope.Named())

	spec.Scope.Namespaces = []string{"prod", "elsewhere"}
	assert.Equal(t, []string{"prod"}, PolicyInput(plan).Scope.Named(), "also where the list is too large to be updated")
	require.NoError(t, Cover(plan, resolved))
	want := v1alpha1.CoveredApplication{Name: "web", Resources: []string{"prod/Deployment/web"}, PodLabels: []v1alpha1.LabelSet{pods("prod")}}
	assert.Equal(t, []v1alpha1.CoveredApplication{want}, plan.Status.Covered)
}
