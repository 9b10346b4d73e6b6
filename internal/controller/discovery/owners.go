package discovery

import (
	"cmp"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// topOwner returns the custom resource at the top of a workload's owner chain, and its object if that is tracked.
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

// managerOf returns what manages the first workload that has an operator. Failing that, it takes the first
// workload that a tool deploys.
func managerOf(objects []*inventory.Object) v1alpha1.Managed {
	for _, o := range objects {
		if o.Workload != nil && o.Owner != nil {
			top, tracked := topOwner(o, objects)
			managed := v1alpha1.Managed{By: marks.Operator}
			if tracked != nil && tracked.Managed.By != marks.Manual {
				managed = tracked.Managed
			}
			managed.Owner = v1alpha1.OwnerRef{ // Kubernetes does not limit the length of these.
				APIGroup: change.Clip(top.Kind.Group), Kind: change.Clip(inventory.BareKind(top.Kind.Name)), Name: change.Clip(top.Name),
			}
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
func (r *reconciler) reportOwners(rs *reconcileState) {
	const condition = v1alpha1.ConditionOwnerTracked
	owned := false
	for _, o := range rs.objects {
		if o.Workload == nil || o.Owner == nil {
			continue
		}
		top, tracked := topOwner(o, rs.objects)
		if owned = true; tracked == nil {
			why := r.cluster.ObstacleTo(top.Kind.GroupVersionKind().GroupKind())
			why = cmp.Or(why, informers.Obstacle{Reason: "NotFound", Message: "it was not found"})
			conditions.MarkFalse(rs.app, condition, why.Reason, "%s", change.Clip("The "+top.String()+" is not tracked: "+why.Message))
			return
		}
	}
	if owned {
		conditions.MarkTrue(rs.app, condition, "Tracked", "What owns the workloads is part of the application")
	} else {
		conditions.Delete(rs.app, condition)
	}
}
