package hazard

import (
	"context"
	"errors"
	"maps"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"

	"github.com/telark/apiserver/internal/freeze/policy"
)

// A grant is what one role gives to one user.
type grant struct {
	rules []rbacv1.PolicyRule
	// general marks a role such as edit or admin, which gathers the rules for every operator's kinds.
	general bool
}

// grants holds what each user may do in one namespace. A pod does not say who created it, so RBAC has to.
type grants map[string][]grant

// likeness is how much a user's rights look like those of a kind's operator.
type likeness int

const (
	unable likeness = iota
	// A user who is merelyAble has the rights through a wildcard or a general role, as people and pipelines do.
	merelyAble
	watchesKind
	writesStatus
)

// creators returns the users who may create pods and watch a kind, and among them only the likeliest to be its operator.
func (g grants) creators(kind schema.GroupResource) (users []string, best likeness) {
	for _, name := range slices.Sorted(maps.Keys(g)) {
		switch like := likenessOf(g[name], kind); {
		case like == unable || like < best || policy.IsKubernetes(name):
		case like > best:
			users, best = []string{name}, like
		default:
			users = append(users, name)
		}
	}
	return users, best
}

func likenessOf(held []grant, kind schema.GroupResource) likeness {
	var all, specific []rbacv1.PolicyRule
	for _, g := range held {
		all = append(all, g.rules...)
		for _, rule := range g.rules {
			if !g.general && slices.Contains(rule.APIGroups, kind.Group) {
				specific = append(specific, rule)
			}
		}
	}
	status := schema.GroupResource{Group: kind.Group, Resource: kind.Resource + "/status"}
	switch {
	case !allows(all, "create", schema.GroupResource{Resource: "pods"}) || !allows(all, "watch", kind):
		return unable
	case allows(specific, "update", status) || allows(specific, "patch", status):
		return writesStatus
	case allows(specific, "watch", kind):
		return watchesKind
	}
	return merelyAble
}

func allows(rules []rbacv1.PolicyRule, verb string, resource schema.GroupResource) bool {
	has := func(values []string, value string) bool {
		return slices.Contains(values, value) || slices.Contains(values, "*")
	}
	return slices.ContainsFunc(rules, func(rule rbacv1.PolicyRule) bool {
		return len(rule.ResourceNames) == 0 && has(rule.Verbs, verb) && has(rule.APIGroups, resource.Group) && has(rule.Resources, resource.Resource)
	})
}

func (g grants) bind(subjects []rbacv1.Subject, namespace string, role grant) {
	for _, subject := range subjects {
		name := subject.Name
		switch {
		case subject.Kind == rbacv1.GroupKind:
			continue
		case subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace == "":
			name = serviceaccount.MakeUsername(namespace, name)
		case subject.Kind == rbacv1.ServiceAccountKind:
			name = serviceaccount.MakeUsername(subject.Namespace, name)
		}
		g[name] = append(slices.Clip(g[name]), role)
	}
}

// rbacReader reads the cluster's roles and bindings once, however many namespaces it is asked about.
type rbacReader struct {
	Inspector
	clusterRoles map[string]grant
	everywhere   grants
}

func (r *rbacReader) readCluster(ctx context.Context) error {
	r.clusterRoles, r.everywhere = map[string]grant{}, grants{}
	rolesErr := each(ctx, r.Client, &rbacv1.ClusterRoleList{}, "", func(role *rbacv1.ClusterRole) {
		r.clusterRoles[role.Name] = grant{rules: role.Rules, general: role.Name == "admin" || role.Name == "edit" || role.Name == "view"}
	})
	return errors.Join(rolesErr, each(ctx, r.Client, &rbacv1.ClusterRoleBindingList{}, "", func(binding *rbacv1.ClusterRoleBinding) {
		r.everywhere.bind(binding.Subjects, "", r.clusterRoles[binding.RoleRef.Name])
	}))
}

func (r *rbacReader) grantsIn(ctx context.Context, namespace string) (grants, error) {
	if r.everywhere == nil {
		if err := r.readCluster(ctx); err != nil {
			return nil, err
		}
	}
	found, roles := maps.Clone(r.everywhere), map[string]grant{}
	rolesErr := each(ctx, r.Client, &rbacv1.RoleList{}, namespace, func(role *rbacv1.Role) {
		roles[role.Name] = grant{rules: role.Rules}
	})
	return found, errors.Join(rolesErr, each(ctx, r.Client, &rbacv1.RoleBindingList{}, namespace, func(binding *rbacv1.RoleBinding) {
		role := roles[binding.RoleRef.Name]
		if binding.RoleRef.Kind == "ClusterRole" {
			role = r.clusterRoles[binding.RoleRef.Name]
		}
		found.bind(binding.Subjects, namespace, role)
	}))
}
