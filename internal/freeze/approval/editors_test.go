package approval_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const ownChange = "nobody decides on their own change"

func TestAnEditorCannotDecideUnderAnyOfTheirNames(t *testing.T) {
	plan := &v1alpha1.ProtectionPlan{}
	store(plan, "ann", func(string) []string { return []string{"ann", "ann@example.com"} }, func() { plan.Spec = holiday() })
	approval.Sync(plan, true, now)

	for name, act := range map[string]approval.Act{
		"the same name":               by("ann"),
		"another letter case":         by("ANN"),
		"a name given up since":       by("ann@example.com"),
		"a name taken after the edit": {User: "oidc:1", Aliases: []string{"ann"}, Time: now},
	} {
		for _, err := range []error{approval.Approve(plan, act, true), approval.Reject(plan, act)} {
			assert.ErrorContains(t, err, ownChange, name)
			assert.True(t, apierrors.IsForbidden(err), name)
		}
	}
	assert.NoError(t, approval.Approve(plan, by("anna"), true))
}

func TestEditorsAddUpUntilTheNextApproval(t *testing.T) {
	plan := edited(created(holiday()), "cem", holiday(auditing))
	assert.Equal(t, []string{"ann", "cem"}, approval.Editors(plan))

	require.NoError(t, approval.Approve(plan, by("ben"), true))
	assert.Equal(t, []string{"dana"}, approval.Editors(edited(plan, "dana", holiday())))
}

func TestTheAuthorsOfACommitRemainEditorsWithoutTheAnnotation(t *testing.T) {
	plan := &v1alpha1.ProtectionPlan{}
	store(plan, "flux", noAliases, func() {
		plan.Spec = holiday()
		metav1.SetMetaDataAnnotation(&plan.ObjectMeta, "telark.io/authors", "ann, cem,,")
	})
	assert.Equal(t, []string{"ann", "cem", "flux"}, approval.Editors(plan))

	store(plan, "ben", noAliases, func() { plan.Annotations["telark.io/authors"] = "dana" })
	store(plan, "ben", noAliases, func() { delete(plan.Annotations, "telark.io/authors") })
	assert.Equal(t, []string{"ann", "cem", "dana", "flux"}, approval.Editors(plan))
}

func TestTheStampsNameTheEditorsOfAPlanWrittenPastTheAPIServer(t *testing.T) {
	plan := &v1alpha1.ProtectionPlan{Spec: holiday(func(s *spec) { s.CreatedBy, s.LastUpdatedBy = "ann", "cem" })}
	plan.Generation, plan.Annotations = 2, map[string]string{"telark.io/authors": "dana"}
	assert.Equal(t, []string{"ann", "cem", "dana"}, approval.Editors(plan))
}
