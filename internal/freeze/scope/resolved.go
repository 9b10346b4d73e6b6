// Package scope works out what a plan covers. It reads nothing from the cluster; scopelookup does that.
package scope

import (
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Resolved is a scope as the cluster has it.
type Resolved struct {
	Scope policy.Scope
	// Members holds the objects of each application, as namespace/Kind/name.
	Members map[string][]string
	// Guarded lists the namespaces that ask for approval.
	Guarded []string
	// Missing describes what the scope names that does not exist.
	Missing []string
	// NeedsApproval is whether the spec, or one of the namespaces, asks for approval.
	NeedsApproval bool
}

// MembersOf returns an application's objects as requests name them: namespace/Kind/name.
func MembersOf(app *v1alpha1.Application) (members []string) {
	for _, ref := range app.Status.Resources {
		ref.Kind = inventory.BareKind(ref.Kind)
		members = append(members, ref.String())
	}
	return members
}
