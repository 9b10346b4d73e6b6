package planner

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/pods"
)

var podKind = inventory.Kind{GroupVersionResource: corev1.SchemeGroupVersion.WithResource("pods"), Name: "Pod"}

func kindsNamed(names ...string) []inventory.Kind {
	return slices.DeleteFunc(slices.Clone(inventory.Kinds), func(kind inventory.Kind) bool { return !slices.Contains(names, kind.Name) })
}

// each lists the objects of some kinds in a namespace, a page at a time.
func (p Planner) each(ctx context.Context, namespace string, kinds []inventory.Kind, visit func(inventory.Kind, client.Object) error) error {
	const pageSize = 100
	for _, kind := range kinds {
		for next, more := "", true; more; more = next != "" {
			empty, err := p.Reader.Scheme().New(kind.GroupVersion().WithKind(kind.Name + "List"))
			if err != nil {
				return err
			}
			page := empty.(client.ObjectList)
			if err := p.Reader.List(ctx, page, client.InNamespace(namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
				return fmt.Errorf("listing the %s in %s: %w", kind.Resource, namespace, err)
			}
			if err := meta.EachListItem(page, func(obj runtime.Object) error { return visit(kind, obj.(client.Object)) }); err != nil {
				return err
			}
			next = page.GetContinue()
		}
	}
	return nil
}

// podsOf returns the pods that a workload's selector matches.
func (p Planner) podsOf(ctx context.Context, kind inventory.Kind, manifest *unstructured.Unstructured) ([]corev1.Pod, error) {
	typed, err := kind.Convert(manifest)
	if err != nil {
		return nil, err
	}
	workload, _ := pods.WorkloadOf(typed)
	selector, err := labels.Parse(workload.Selector)
	if err != nil {
		return nil, err
	}
	var selected corev1.PodList
	if err := p.Reader.List(ctx, &selected, client.InNamespace(workload.Namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return nil, fmt.Errorf("listing the pods of %s: %w", workload, err)
	}
	return selected.Items, nil
}

// usedBy returns the objects that an object needs in order to work.
func usedBy(kind inventory.Kind, obj runtime.Object) ([]inventory.Local, error) {
	if job, ok := obj.(*batchv1.Job); ok && job.Status.Active == 0 && len(job.Status.Conditions) > 0 {
		return nil, nil
	}
	if pod, ok := obj.(*corev1.Pod); ok {
		if ofKnownWorkload(pod) || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed {
			return nil, nil
		}
		kind, _ = inventory.KindNamed(deployment)
		obj = &appsv1.Deployment{Spec: appsv1.DeploymentSpec{Template: corev1.PodTemplateSpec{Spec: pod.Spec}}}
	}
	o, err := inventory.Parser{}.Parse(kind, obj)
	if err != nil {
		return nil, err
	}
	used := slices.Concat(o.Needs, o.Reads)
	if o.Workload != nil {
		used = append(used, o.Workload.Uses...)
	}
	if kind.Name != inventory.HorizontalAutoscaler && kind.Name != inventory.VerticalPodAutoscaler {
		used = append(used, o.Follows...)
	}
	return used, nil
}

// ofKnownWorkload is false for a pod that no listed workload speaks for, such as a bare one or an Argo Rollout's.
func ofKnownWorkload(pod *corev1.Pod) bool {
	owner := metav1.GetControllerOfNoCopy(pod)
	if owner == nil {
		return false
	}
	kind := inventory.KindFor(schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind))
	return kind.Workload || owner.Kind == "ReplicaSet" && pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] != ""
}

// ownersOf returns the objects whose deletion would make Kubernetes delete this one.
func ownersOf(obj client.Object) []inventory.Local {
	var owners []inventory.Local
	for _, owner := range obj.GetOwnerReferences() {
		owners = append(owners, inventory.Local{Kind: owner.Kind, Name: owner.Name})
	}
	return owners
}
