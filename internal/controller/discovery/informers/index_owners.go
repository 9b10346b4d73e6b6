package informers

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/inventory"
)

func (x *index) countOwner(o *inventory.Object, by int) (counts bool) {
	if o == nil || o.Owner == nil || !o.Owner.Kind.Custom || o.Workload == nil && !o.Kind.Custom {
		return false
	}
	kind := o.Owner.Kind.GroupVersionKind().GroupKind()
	if x.owned[kind] += by; x.owned[kind] == 0 {
		delete(x.owned, kind)
	}
	return true
}

func (x *index) ownerKinds() []schema.GroupKind {
	x.mu.Lock()
	defer x.mu.Unlock()
	return slices.Collect(maps.Keys(x.owned))
}

// operated returns the applications that have a workload with an owner.
func (x *index) operated() (names []string) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, groups := range x.groups {
		for name, members := range groups {
			if slices.ContainsFunc(members, func(o *inventory.Object) bool { return o.Workload != nil && o.Owner != nil }) {
				names = append(names, name)
			}
		}
	}
	return names
}
