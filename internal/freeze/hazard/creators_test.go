package hazard

import (
	"testing"

	"github.com/stretchr/testify/assert"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestTheOperatorIsWhoseRightsFitTheKindBest(t *testing.T) {
	rule := func(verb, group, resource string) rbacv1.PolicyRule {
		return rbacv1.PolicyRule{Verbs: []string{verb}, APIGroups: []string{group}, Resources: []string{resource}}
	}
	role := func(rules ...rbacv1.PolicyRule) []grant { return []grant{{rules: rules}} }
	pods, watch, status := rule("create", "", "pods"), rule("watch", "db.io", "clusters"), rule("patch", "db.io", "clusters/status")
	held := grants{
		"operator": append(role(pods), role(watch, status)...),
		"runner":   role(pods, watch),
		"admin":    role(rule("*", "*", "*")),
		"pipeline": {{rules: []rbacv1.PolicyRule{pods, watch, status}, general: true}},
		"backup":   role(watch, status),
		"other":    role(pods, rule("*", "other.io", "*")),

		"system:kube-controller-manager": role(rule("*", "*", "*")),
	}
	for _, want := range []struct {
		users []string
		like  likeness
	}{
		{[]string{"operator"}, writesStatus},
		{[]string{"runner"}, watchesKind},
		{[]string{"admin", "pipeline"}, merelyAble},
		{nil, unable},
	} {
		users, like := held.creators(schema.GroupResource{Group: "db.io", Resource: "clusters"})
		assert.Equal(t, want.users, users)
		assert.Equal(t, want.like, like)
		for _, name := range want.users {
			delete(held, name)
		}
	}
}
