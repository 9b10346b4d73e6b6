// Package escalation applies Kubernetes' rule against privilege escalation to the caller of a rollback. The controllers
// write as themselves, so kube-apiserver cannot.
package escalation

import (
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apiserver/pkg/authorization/authorizer"

	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A Grant is what a Role or a RoleBinding gives.
type Grant struct {
	// Excuse is the right with which a user may make the grant without holding its permissions.
	Excuse authorizer.AttributesRecord

	namespace string
	// A Role has rules, and a RoleBinding has a role.
	rules []rbacv1.PolicyRule
	role  *rbacv1.RoleRef
}

// GrantOf returns the grant that a step makes, or that it takes away if it deletes.
func GrantOf(step planner.Step) (_ Grant, err error) {
	var subject runtime.Object = step.Live
	if step.Action != v1alpha1.ActionDelete {
		if subject, err = step.Kind.Convert(step.Target); err != nil {
			return Grant{}, err
		}
	}
	grant := Grant{namespace: step.Ref.Namespace}
	switch typed := subject.(type) {
	case *rbacv1.Role:
		grant.rules = typed.Rules
		grant.Excuse = authorizer.AttributesRecord{Verb: "escalate", Resource: "roles", Name: typed.Name}
	case *rbacv1.RoleBinding:
		grant.role = &typed.RoleRef
		grant.Excuse = authorizer.AttributesRecord{Verb: "bind", Resource: "roles", Name: typed.RoleRef.Name}
		if typed.RoleRef.Kind == clusterRole {
			grant.Excuse.Resource = "clusterroles"
		}
	default:
		return Grant{}, fmt.Errorf("%s is neither a Role nor a RoleBinding", step.Ref)
	}
	grant.Excuse.Namespace = grant.namespace
	return grant, nil
}

// size counts the single permissions that rules come to.
func size(rules []rbacv1.PolicyRule) (total float64) {
	for _, rule := range rules {
		resources := float64(len(rule.APIGroups)) * float64(len(rule.Resources)) * float64(max(1, len(rule.ResourceNames)))
		total += float64(len(rule.Verbs)) * (resources + float64(len(rule.NonResourceURLs)))
	}
	return total
}
