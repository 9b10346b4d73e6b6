package planner

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A dependent is an object that stays, with those that must then stay too.
type dependent struct {
	inventory.Local
	uses, owners []inventory.Local
}

// spareNeeded takes back the deletion of what the request spares, and of what the remaining objects need.
func (p Planner) spareNeeded(ctx context.Context, namespace string, steps []Step, request Request) error {
	for i := range steps {
		if !steps[i].Deletes() {
			continue
		}
		if reason, err := request.Spares(ctx, steps[i].Ref); err != nil {
			return err
		} else if reason != "" {
			steps[i].spare(reason)
		}
	}
	if !slices.ContainsFunc(steps, Step.Deletes) {
		return nil
	}
	planned, dependents := map[inventory.Local]bool{}, []dependent(nil)
	for _, step := range steps {
		d, err := step.afterwards()
		if err != nil {
			return err
		}
		planned[d.Local], dependents = step.Live != nil, append(dependents, d)
	}
	kinds := append(kindsNamed(deployment, statefulSet, daemonSet, "CronJob", inventory.Job, inventory.Ingress, inventory.Claim), podKind)
	err := p.each(ctx, namespace, kinds, func(kind inventory.Kind, obj client.Object) error {
		d, err := Step{Ref: v1alpha1.ResourceRef{Kind: kind.Name, Name: obj.GetName()}, Kind: kind, Live: obj}.afterwards()
		if kind.Name == inventory.Job || kind == podKind { // They are meant to go with their workload.
			d.owners = nil
		}
		if !planned[d.Local] && len(d.uses)+len(d.owners) > 0 {
			dependents = append(dependents, d)
		}
		return err
	})
	spareFor(dependents, steps)
	return err
}

// afterwards returns what a step's object depends on after the rollback, if it stays.
func (s Step) afterwards() (d dependent, err error) {
	d.Local = s.local()
	if s.Live != nil {
		d.owners = ownersOf(s.Live)
		// Pods that are not replaced go on using what they do now.
		if !s.Writes() || at(s.Target, "spec", "paused") == true || text(s.Target, "spec", "updateStrategy", "type") == "OnDelete" {
			d.uses, err = usedBy(s.Kind, s.Live)
		}
	}
	if !s.Writes() || err != nil {
		return d, err
	}
	target, err := s.Kind.Convert(s.Target)
	if err != nil {
		return d, err
	}
	uses, err := usedBy(s.Kind, target)
	d.uses = append(d.uses, uses...)
	return d, err
}

// spareFor repeats until nothing changes, because an object that is spared has needs of its own.
func spareFor(dependents []dependent, steps []Step) {
	doomed := map[inventory.Local]*Step{}
	for i := range steps {
		if steps[i].Deletes() {
			doomed[steps[i].local()] = &steps[i]
		}
	}
	spare := func(needed []inventory.Local, reason string) {
		for _, local := range needed {
			if step := doomed[local]; step != nil {
				step.spare(reason)
				delete(doomed, local)
			}
		}
	}
	for before := -1; before != len(doomed); {
		before = len(doomed)
		for _, d := range dependents {
			if doomed[d.Local] == nil {
				spare(d.owners, "Kubernetes would delete "+d.Kind+"/"+d.Name+" with it")
				spare(d.uses, d.Kind+"/"+d.Name+" uses it")
			}
		}
	}
}
