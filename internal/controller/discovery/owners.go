package discovery

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fluxcd/pkg/runtime/conditions"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// topOwner returns the custom resource that a workload goes back to, and its object if that is tracked.
func topOwner(workload *inventory.Object, objects []*inventory.Object) (inventory.Owner, *inventory.Object) {
	chain, top := inventory.Owners(workload, func(wanted inventory.Local) *inventory.Object {
		for _, o := range objects {
			if o.Namespace == workload.Namespace && o.Local() == wanted {
				return o
			}
		}
		return nil
	})
	if last := len(chain) - 1; last >= 0 && chain[last].Local() == top.Local() {
		return top, chain[last]
	}
	return top, nil
}

// managerOf goes by the first workload that anything but a person deploys.
func managerOf(objects []*inventory.Object) v1alpha1.Managed {
	for _, o := range objects {
		if o.Workload != nil && o.Owner != nil {
			top, tracked := topOwner(o, objects)
			managed := v1alpha1.Managed{By: marks.Operator}
			if tracked != nil && tracked.Managed.By != marks.Manual {
				managed = tracked.Managed
			}
			managed.Owner = v1alpha1.OwnerRef{APIGroup: top.Kind.Group, Kind: inventory.BareKind(top.Kind.Name), Name: top.Name}
			return managed
		}
	}
	managed := v1alpha1.Managed{By: marks.Manual}
	for _, o := range objects {
		if o.Workload != nil && managed.By == marks.Manual {
			managed = cmp.Or(o.Managed, managed)
		}
	}
	return managed
}

// reportOwners leaves the condition out where no operator owns a workload.
func (r *reconciler) reportOwners(p *reconcileState) {
	const condition = v1alpha1.ConditionOwnerTracked
	owned := false
	for _, o := range p.objects {
		if o.Workload == nil || o.Owner == nil {
			continue
		}
		top, tracked := topOwner(o, p.objects)
		if owned = true; tracked == nil {
			_, why := r.owners.state(top.Kind.GroupVersionKind().GroupKind())
			why = cmp.Or(why, obstacle{"NotFound", "it was not found"})
			conditions.MarkFalse(p.app, condition, why.reason, "%s", change.Clip("The "+top.String()+" is not tracked: "+why.message))
			return
		}
	}
	if owned {
		conditions.MarkTrue(p.app, condition, "Tracked", "What owns the workloads is part of the application")
	} else {
		conditions.Delete(p.app, condition)
	}
}

func (x *index) countOwner(o *inventory.Object, by int) (counts bool) {
	if o == nil || o.Owner == nil || o.Workload == nil && !o.Kind.Custom {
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
