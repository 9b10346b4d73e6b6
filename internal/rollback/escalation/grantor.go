package escalation

import (
	"cmp"
	"context"
	"errors"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/component-helpers/auth/rbac/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/planner"
)

const (
	clusterRole = "ClusterRole"
	// maxPermissions bounds the memory of a comparison. One small rule can multiply out to billions of permissions.
	maxPermissions = 100_000
)

// Grantor is a user whose rights are compared with grants in one namespace. It reads the roles once.
type Grantor struct {
	Reader client.Reader
	User   user.Info

	// roles has the present rules of each Role and ClusterRole, and restored those that Roles are about to get.
	roles, restored map[inventory.Local][]rbacv1.PolicyRule
	held            []rbacv1.PolicyRule
}

// Expect notes that a step will run. If it writes a Role, later bindings are judged by the restored rules.
func (g *Grantor) Expect(step planner.Step) error {
	if step.Ref.Kind != inventory.Role || !step.Writes() {
		return nil
	}
	if g.restored == nil {
		g.restored = map[inventory.Local][]rbacv1.PolicyRule{}
	}
	grant, err := GrantOf(step)
	g.restored[inventory.Local{Kind: inventory.Role, Name: step.Ref.Name}] = grant.rules
	return err
}

// Holds reports whether the user has every permission of a grant. Nobody holds those of a role that does not exist.
func (g *Grantor) Holds(ctx context.Context, grant Grant) (bool, error) {
	if g.roles == nil {
		if err := g.read(ctx, grant.namespace); err != nil {
			return false, err
		}
	}
	rules, exists := grant.rules, true
	if grant.role != nil {
		if rules, exists = g.restored[nameOf(*grant.role)]; !exists {
			rules, exists = g.roles[nameOf(*grant.role)]
		}
	}
	if !exists || size(rules) > maxPermissions {
		return false, nil
	}
	covered, _ := validation.Covers(g.held, rules)
	return covered, nil
}

func nameOf(role rbacv1.RoleRef) inventory.Local {
	return inventory.Local{Kind: role.Kind, Name: role.Name}
}

func (g *Grantor) read(ctx context.Context, namespace string) error {
	var (
		roles           rbacv1.RoleList
		bindings        rbacv1.RoleBindingList
		clusterRoles    rbacv1.ClusterRoleList
		clusterBindings rbacv1.ClusterRoleBindingList
	)
	if err := errors.Join(
		g.Reader.List(ctx, &roles, client.InNamespace(namespace)), g.Reader.List(ctx, &bindings, client.InNamespace(namespace)),
		g.Reader.List(ctx, &clusterRoles), g.Reader.List(ctx, &clusterBindings),
	); err != nil {
		return err
	}
	g.roles = map[inventory.Local][]rbacv1.PolicyRule{}
	for _, role := range roles.Items {
		g.roles[inventory.Local{Kind: inventory.Role, Name: role.Name}] = role.Rules
	}
	for _, role := range clusterRoles.Items {
		g.roles[inventory.Local{Kind: clusterRole, Name: role.Name}] = role.Rules
	}
	for _, binding := range bindings.Items {
		g.gain(binding.RoleRef, binding.Subjects, namespace)
	}
	for _, binding := range clusterBindings.Items {
		g.gain(binding.RoleRef, binding.Subjects, "")
	}
	return nil
}

// gain adds a role's rules to those that the user holds, if the user is among the subjects of its binding.
func (g *Grantor) gain(role rbacv1.RoleRef, subjects []rbacv1.Subject, namespace string) {
	if slices.ContainsFunc(subjects, func(subject rbacv1.Subject) bool { return is(g.User, subject, namespace) }) {
		g.held = append(g.held, g.roles[nameOf(role)]...)
	}
}

func is(who user.Info, subject rbacv1.Subject, namespace string) bool {
	switch subject.Kind {
	case rbacv1.UserKind:
		return subject.Name == who.GetName()
	case rbacv1.GroupKind:
		return slices.Contains(who.GetGroups(), subject.Name)
	default:
		return serviceaccount.MatchesUsername(cmp.Or(subject.Namespace, namespace), subject.Name, who.GetName())
	}
}
