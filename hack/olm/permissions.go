package main

import (
	"fmt"
	"slices"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	rbacv1 "k8s.io/api/rbac/v1"
)

// builtInRoles has the rules of the built-in Kubernetes roles that the chart binds.
// A ClusterServiceVersion can only list rules, and cannot bind a role or grant rules in another namespace.
var builtInRoles = map[string][]rbacv1.PolicyRule{
	"system:auth-delegator": {
		{APIGroups: []string{"authentication.k8s.io"}, Resources: []string{"tokenreviews"}, Verbs: []string{"create"}},
		{APIGroups: []string{"authorization.k8s.io"}, Resources: []string{"subjectaccessreviews"}, Verbs: []string{"create"}},
	},
	"extension-apiserver-authentication-reader": {{
		APIGroups: []string{""}, Resources: []string{"configmaps"}, ResourceNames: []string{"extension-apiserver-authentication"},
		Verbs: []string{"get", "list", "watch"},
	}},
}

// takePermissions turns the chart's ServiceAccounts, bindings and roles into the permissions of the
// ClusterServiceVersion. It returns the other objects.
func (b *bundle) takePermissions(chart []object) ([]object, error) {
	taken := map[object]bool{}
	for _, o := range chart {
		if o.GetKind() != "RoleBinding" && o.GetKind() != "ClusterRoleBinding" {
			continue
		}
		binding, err := typed[rbacv1.RoleBinding](o) // The two kinds have the same fields.
		if err != nil {
			return nil, err
		}
		if len(binding.Subjects) != 1 || binding.Subjects[0].Kind != rbacv1.ServiceAccountKind {
			continue
		}
		account, role := binding.Subjects[0].Name, find(chart, binding.RoleRef.Kind, binding.RoleRef.Name)
		rules, builtIn := builtInRoles[binding.RoleRef.Name]
		switch {
		case builtIn:
		case role == nil || binding.Namespace != "" && binding.Namespace != anyNamespace:
			return nil, fmt.Errorf("the %s %s has a role or a namespace that the bundle does not know", o.GetKind(), o.GetName())
		default:
			parsed, err := typed[rbacv1.Role](role)
			if err != nil {
				return nil, err
			}
			rules = parsed.Rules
		}
		permissions := &b.strategy().ClusterPermissions
		if binding.Namespace == anyNamespace {
			permissions = &b.strategy().Permissions
		}
		grant(permissions, account, rules...)
		taken[o], taken[role], taken[find(chart, rbacv1.ServiceAccountKind, account)] = true, true, true
	}
	return slices.DeleteFunc(slices.Clone(chart), func(o object) bool { return taken[o] }), nil
}

func grant(permissions *[]v1alpha1.StrategyDeploymentPermissions, account string, rules ...rbacv1.PolicyRule) {
	for i, p := range *permissions {
		if p.ServiceAccountName == account {
			(*permissions)[i].Rules = slices.Concat(p.Rules, rules)
			return
		}
	}
	*permissions = append(*permissions, v1alpha1.StrategyDeploymentPermissions{ServiceAccountName: account, Rules: rules})
}
