package planner

import (
	"context"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
)

// surroundings is what other objects mean for a step.
type surroundings struct {
	// autoscaledNow is true while an autoscaler owns the replicas. scalesToZero is true if that is KEDA's.
	autoscaledNow, scalesToZero bool
	// fragileReplicas is, for an autoscaler, how many replicas its target has, if scaling that down deletes claims.
	fragileReplicas int64
	// ownsFragileClaims is true for the owner of a StatefulSet whose scaling down deletes claims.
	ownsFragileClaims bool
	// orphans is true for a deleted StatefulSet that has left pods outside its ordinals. It would adopt and remove them.
	orphans bool
	// canaryServices has the names of the Services that Argo Rollouts steers.
	canaryServices map[any]bool
}

// surround sets the surroundings of steps that have been decided without them.
func (p Planner) surround(ctx context.Context, namespace string, steps []Step) error {
	var autoscalers autoscalingv2.HorizontalPodAutoscalerList
	if err := p.Reader.List(ctx, &autoscalers, client.InNamespace(namespace)); err != nil {
		return err
	}
	surround(steps, autoscalers.Items)
	for i := range steps {
		if step := &steps[i]; step.Live == nil && deletesClaims(step.Stored, "whenScaled") {
			selected, err := p.podsOf(ctx, step.Kind, step.Stored)
			if err != nil {
				return err
			}
			step.around.orphans = slices.ContainsFunc(selected, step.outsideOrdinals)
		}
	}
	return nil
}

func surround(steps []Step, autoscalers []autoscalingv2.HorizontalPodAutoscaler) {
	byLocal, canaryServices := map[inventory.Local]*Step{}, map[any]bool{}
	for i := range steps {
		step := &steps[i]
		byLocal[step.local()], step.around.canaryServices = step, canaryServices
		if step.Kind.Name == inventory.Service && marked(step.Current, rolloutsMark) {
			canaryServices[step.Ref.Name] = true
		}
	}
	for _, autoscaler := range autoscalers {
		ref := autoscaler.Spec.ScaleTargetRef
		if scaled := byLocal[inventory.Local{Kind: ref.Kind, Name: ref.Name}]; scaled != nil {
			own := byLocal[inventory.Local{Kind: inventory.HorizontalAutoscaler, Name: autoscaler.Name}]
			scaled.Autoscaled = scaled.Autoscaled || own == nil || !own.Changes()
			scaled.around.autoscaledNow = true
			scaled.around.scalesToZero = inventory.OwnerOf(&autoscaler).Kind.Group == "keda.sh"
		}
	}
	for i := range steps {
		step := &steps[i]
		if scaled := byLocal[scaleTarget(step.Target)]; scaled != nil && step.Kind.Name == inventory.HorizontalAutoscaler && step.Writes() {
			if deletesClaims(scaled.Current, "whenScaled") && (!scaled.Writes() || deletesClaims(scaled.Target, "whenScaled")) {
				step.around.fragileReplicas = number(scaled.Current, "spec", "replicas")
			}
			scaled.Autoscaled = true
		}
		step.around.ownsFragileClaims = step.Kind.Custom && slices.ContainsFunc(steps, func(owned Step) bool {
			return owned.Owner != "" && deletesClaims(owned.Current, "whenScaled") && inventory.OwnerOf(owned.Live).Local() == step.local()
		})
	}
}

func scaleTarget(autoscaler *unstructured.Unstructured) inventory.Local {
	return inventory.Local{Kind: text(autoscaler, "spec", "scaleTargetRef", "kind"), Name: text(autoscaler, "spec", "scaleTargetRef", "name")}
}
