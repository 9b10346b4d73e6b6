// Package scope works out what a plan covers. It reads nothing from the cluster; scopelookup does that.
package scope

import (
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Resolved is a scope with its applications and namespaces looked up in the cluster.
type Resolved struct {
	Scope policy.Scope
	// Members holds the objects of each application, as namespace/Kind/name.
	Members map[string][]string
	// Guarded lists the namespaces in the scope that require approval.
	Guarded []string
	// Missing describes the namespaces and applications that the scope names but that do not exist.
	Missing []string
	// NeedsApproval is whether the spec or one of the namespaces requires approval.
	NeedsApproval bool
}

// MembersOf returns an application's objects as namespace/Kind/name. The kind has no group, as in an admission request.
func MembersOf(app *v1alpha1.Application) (members []string) {
	for _, ref := range app.Status.Resources {
		ref.Kind = inventory.BareKind(ref.Kind)
		members = append(members, ref.String())
	}
	return members
}
