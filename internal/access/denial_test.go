package access

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAClientCanTellWhichRightIsMissing(t *testing.T) {
	plans := schema.GroupResource{Group: "telark.io", Resource: "protectionplans"}
	forbidden := func(err error) string { return apierrors.NewForbidden(plans, "holiday", err).Error() }
	approve := To("approve", "protectionplans")

	for _, err := range []error{
		ErrUnknown, errAmbiguous([]string{"a", "b"}), errInactive("dana", "suspended"),
		errDenyRule(approve), errLevel(approve, None), NeedsAdmin("change owner references"),
	} {
		message := forbidden(About("dana@example.com", err))
		assert.True(t, LacksRole(message), message)
		assert.False(t, LacksRBAC(message), message)
	}
	for _, err := range []error{
		MayNot("system:serviceaccount:shop:ci", "update", v1alpha1.ResourceRef{Namespace: "shop", Kind: "Deployment", Name: "web.v2"}),
		errors.New(`User "dana" cannot patch resource "protectionplans/approve" in API group "telark.io" in the namespace "telark"`),
	} {
		assert.True(t, LacksRBAC(forbidden(err)), err)
		assert.False(t, LacksRole(forbidden(err)), err)
	}
	fourEyes := forbidden(errors.New(`"dana" may not grant an exception to themselves; ask another approver`))
	assert.False(t, LacksRole(fourEyes) || LacksRBAC(fourEyes))
	assert.NoError(t, About("dana", nil))
}
