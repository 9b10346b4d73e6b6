package access

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func rightsAt(scope string, level Level, rules ...string) Rights {
	return rightsIn(&newRole("", scope, level, rules...).Spec)
}

func TestSomeChangesNeedAHigherLevelThanAnUpdate(t *testing.T) {
	suspended := newUser("ann")
	suspended.Spec.Status = &v1alpha1.UserState{Phase: v1alpha1.UserSuspended}
	role := func(status v1alpha1.RoleStatus, locked bool) *v1alpha1.AccessRole {
		r := newRole("reader", allScopes, ReadOnly)
		r.Spec.Status, r.Spec.Protection = status, &v1alpha1.RoleProtection{LockName: &locked}
		return r
	}
	for name, c := range map[string]struct {
		old, obj metav1.Object
		needs    Level
	}{
		"reordering roles":        {newUser("ann", "a", "b"), newUser("ann", "b", "a"), Contributor},
		"giving a user a role":    {newUser("ann"), newUser("ann", "a"), Owner},
		"taking a role away":      {newUser("ann", "a"), newUser("ann"), Owner},
		"a new user with a role":  {&v1alpha1.User{}, newUser("ann", "a"), Owner},
		"joining a group":         {newUser("ann"), inGroups(newUser("ann"), "ops"), Owner},
		"adding a member":         {newGroup("ops", nil), newGroup("ops", nil, "ann"), Owner},
		"giving a group a role":   {newGroup("ops", nil), newGroup("ops", []string{"a"}), Owner},
		"suspending":              {newUser("ann"), suspended, Admin},
		"ending a suspension":     {suspended, newUser("ann"), Admin},
		"marking a role deleted":  {role(v1alpha1.RoleActive, false), role(v1alpha1.RoleDeleted, false), Owner},
		"protecting a role":       {role(v1alpha1.RoleActive, false), role(v1alpha1.RoleActive, true), Contributor},
		"clearing its protection": {role(v1alpha1.RoleActive, true), role(v1alpha1.RoleActive, false), Admin},
	} {
		for level := Contributor; level <= Admin; level++ {
			if err := rightsAt(allScopes, level).CheckChange(c.obj, c.old); level >= c.needs {
				assert.NoError(t, err, "%s as %s", name, level)
			} else {
				assert.ErrorContains(t, err, "needs the level "+c.needs.String(), "%s as %s", name, level)
			}
		}
	}
}

func TestADenyOnMembershipsHoldsOnEitherSide(t *testing.T) {
	joins, lists := inGroups(newUser("ann"), "ops"), newGroup("ops", nil, "ann")
	for _, rule := range []string{"users.attachuser.deny", "groups.attachgroup.deny"} {
		rights := rightsAt(allScopes, Admin, rule)
		assert.ErrorContains(t, rights.CheckChange(joins, newUser("ann")), rule)
		assert.ErrorContains(t, rights.CheckChange(lists, newGroup("ops", nil)), rule)
	}
	assert.NoError(t, rightsAt("groups", Owner).CheckChange(lists, newGroup("ops", nil)), "only the written side needs a level")
}

func TestEachProtectionThatIsSetIsNamed(t *testing.T) {
	for name, protection := range map[string]v1alpha1.RoleProtection{
		"preventModification": {PreventModification: new(true)}, "preventScopeChanges": {PreventScopeChanges: new(true)},
		"lockName": {LockName: new(true)}, "lockCategory": {LockCategory: new(true)},
		"preventDeletion": {PreventDeletion: new(true)}, "softDelete": {SoftDelete: new(true), LockName: new(false)},
	} {
		assert.Equal(t, []string{name}, Protections(&v1alpha1.AccessRoleSpec{Protection: &protection}))
	}
}

func TestSomeoneWhoMayOnlyRejectStillReachesTheSubresource(t *testing.T) {
	const approve, reject = "protection-plans.approveprotectionplan.deny", "protection-plans.rejectprotectionplan.deny"
	assert.NoError(t, rightsAt(allScopes, Owner, approve).CheckRequest("patch", "protectionplans", "approve"))
	assert.ErrorContains(t, rightsAt(allScopes, Owner, approve, reject).CheckRequest("patch", "protectionplans", "approve"), "deny rule")
}
