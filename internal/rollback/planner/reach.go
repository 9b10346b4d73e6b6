package planner

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/pods"
)

// advise sets Pods wherever the restored objects alone do not reach the pods.
func (p Planner) advise(ctx context.Context, namespace string, steps []Step) error {
	changed, planned := pods.Configuration{}, map[inventory.Local]*Step{}
	for i := range steps {
		planned[steps[i].local()] = &steps[i]
		if keys, changes := steps[i].changedKeys(); changes {
			changed[steps[i].local()] = keys
		}
	}
	for i := range steps {
		if err := p.adviseOn(ctx, &steps[i], changed); err != nil {
			return err
		}
	}
	if len(changed) == 0 {
		return nil
	}
	readers := map[inventory.Local][]string{}
	err := p.each(ctx, namespace, kindsNamed(deployment, statefulSet, daemonSet), func(kind inventory.Kind, obj client.Object) error {
		workload, _ := pods.WorkloadOf(obj)
		for local, keys := range changed {
			if planned[inventory.Local{Kind: kind.Name, Name: obj.GetName()}] == nil && workload.Reads(pods.Configuration{local: keys}) {
				readers[local] = append(readers[local], workload.String())
			}
		}
		return nil
	})
	for local, names := range readers {
		planned[local].Pods = fmt.Sprintf("outside this installation it is read by %s, whose pods may keep the present values until they restart", pods.Some(names))
	}
	return err
}

func (p Planner) adviseOn(ctx context.Context, step *Step, changed pods.Configuration) error {
	live, isWorkload := pods.WorkloadOf(step.Live)
	if !isWorkload || step.Deletes() {
		return nil
	}
	target := live
	if step.Writes() {
		restored, err := step.Kind.Convert(step.Target)
		if err != nil {
			return err
		}
		target, _ = pods.WorkloadOf(restored)
	}
	var (
		selected []corev1.Pod
		err      error
	)
	if live.Kind == statefulSet {
		selected, err = p.podsOf(ctx, step.Kind, step.Current)
	}
	step.Pods = pods.Advise(live, target, selected, changed)
	return err
}

// changedKeys returns the keys of a ConfigMap or a Secret that the step changes. Nil means all.
func (s Step) changedKeys() (_ sets.Set[string], changes bool) {
	if !s.Writes() || s.Kind.Name != inventory.ConfigMap && s.Kind.Name != inventory.Secret {
		return nil, false
	}
	if s.Current == nil {
		return nil, true
	}
	keys := sets.New[string]()
	for _, section := range []string{"data", "binaryData"} {
		before, _ := at(s.Current, section).(map[string]any)
		after, _ := at(s.Target, section).(map[string]any)
		for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after)) {
			if before[key] != after[key] {
				keys.Insert(key)
			}
		}
	}
	return keys, keys.Len() > 0
}
