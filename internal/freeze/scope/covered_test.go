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
	plan.Status.Approval.ApprovedSpec = &v1alpha1.ProtectionPlanSpec{Scope: v1alpha1.PlanScope{ApplicationRefs: []string{"web"}}}
	require.NoError(t, Cover(plan, Resolved{Members: map[string][]string{"web": members[1:]}}))
	assert.ErrorContains(t, Cover(plan, Resolved{Members: map[string][]string{"web": members[:1]}}), "more than 512 KiB")
	assert.Equal(t, policy.ScopeOf(plan.Status.Approval.ApprovedSpec.Scope, members[1:]...), PolicyInput(plan).Scope)
}
