// Package pods knows when a restored workload's pods are replaced, and whether they have come up.
// Its functions read no cluster.
package pods

import (
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// The kinds whose pods keep running.
const (
	Deployment  = "Deployment"
	StatefulSet = "StatefulSet"
	DaemonSet   = "DaemonSet"
)

// A Workload is what a Deployment, a StatefulSet and a DaemonSet have in common.
type Workload struct {
	Kind, Namespace, Name string
	// Selector is in the syntax of kubectl's --selector.
	Selector string

	uid      types.UID
	template corev1.PodTemplateSpec
	// A pod runs the template if its label revisionLabel has the value revision.
	revisionLabel, revision string
	// sequence is a Deployment's number for its template.
	sequence string

	paused, onDelete bool
	// ordered is true if no pod is replaced while another is not ready.
	ordered   bool
	partition int32

	observed                           bool
	desired, total, updated, available int32
	conditions                         []appsv1.DeploymentCondition
}

const sequenceAnnotation = "deployment.kubernetes.io/revision"

// WorkloadOf returns false for an object of any other kind.
func WorkloadOf(obj runtime.Object) (Workload, bool) {
	switch o := obj.(type) {
	case *appsv1.Deployment:
		w := newWorkload(Deployment, o, o.Spec.Selector, o.Spec.Template, o.Status.ObservedGeneration)
		w.revisionLabel, w.sequence = appsv1.DefaultDeploymentUniqueLabelKey, o.Annotations[sequenceAnnotation]
		w.paused, w.conditions = o.Spec.Paused, o.Status.Conditions
		w.desired, w.total = ptr.Deref(o.Spec.Replicas, 1), o.Status.Replicas
		w.updated, w.available = o.Status.UpdatedReplicas, o.Status.AvailableReplicas
		return w, true
	case *appsv1.StatefulSet:
		w := newWorkload(StatefulSet, o, o.Spec.Selector, o.Spec.Template, o.Status.ObservedGeneration)
		w.revisionLabel, w.revision = appsv1.StatefulSetRevisionLabel, o.Status.UpdateRevision
		w.onDelete = o.Spec.UpdateStrategy.Type == appsv1.OnDeleteStatefulSetStrategyType
		w.ordered = o.Spec.PodManagementPolicy != appsv1.ParallelPodManagement
		if rolling := o.Spec.UpdateStrategy.RollingUpdate; rolling != nil {
			w.partition = ptr.Deref(rolling.Partition, 0)
		}
		w.desired, w.total = ptr.Deref(o.Spec.Replicas, 1), o.Status.Replicas
		w.updated, w.available = o.Status.UpdatedReplicas, o.Status.AvailableReplicas
		return w, true
	case *appsv1.DaemonSet:
		w := newWorkload(DaemonSet, o, o.Spec.Selector, o.Spec.Template, o.Status.ObservedGeneration)
		w.revisionLabel, w.revision = "pod-template-generation", o.Annotations[appsv1.DeprecatedTemplateGeneration]
		w.onDelete = o.Spec.UpdateStrategy.Type == appsv1.OnDeleteDaemonSetStrategyType
		w.desired, w.total = o.Status.DesiredNumberScheduled, o.Status.CurrentNumberScheduled
		w.updated, w.available = o.Status.UpdatedNumberScheduled, o.Status.NumberAvailable
		return w, true
	}
	return Workload{}, false
}

func newWorkload(kind string, meta metav1.Object, selector *metav1.LabelSelector, template corev1.PodTemplateSpec, observed int64) Workload {
	return Workload{
		Kind: kind, Namespace: meta.GetNamespace(), Name: meta.GetName(), Selector: metav1.FormatLabelSelector(selector),
		uid: meta.GetUID(), template: template, observed: observed >= meta.GetGeneration(),
	}
}

// WithReplicaSets tells a Deployment's pods of its present template from its others.
func (w Workload) WithReplicaSets(sets []appsv1.ReplicaSet) Workload {
	for _, set := range sets {
		if w.controls(&set) && set.Annotations[sequenceAnnotation] == w.sequence {
			w.revision = set.Labels[w.revisionLabel]
		}
	}
	return w
}

func (w Workload) String() string { return w.Kind + "/" + w.Name }

func (w Workload) controls(obj metav1.Object) bool {
	owner := metav1.GetControllerOfNoCopy(obj)
	return owner != nil && owner.UID == w.uid
}

// running returns the pods that are not on their way out. It leaves out others' pods that have the same labels.
func (w Workload) running(selected []corev1.Pod) []corev1.Pod {
	return slices.DeleteFunc(slices.Clone(selected), func(pod corev1.Pod) bool {
		owner := metav1.GetControllerOfNoCopy(&pod)
		ours := w.controls(&pod) || w.Kind == Deployment && owner != nil && owner.Name == w.Name+"-"+pod.Labels[w.revisionLabel]
		return !ours || pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed
	})
}

func (w Workload) upToDate(pod corev1.Pod) bool {
	return w.revision != "" && pod.Labels[w.revisionLabel] == w.revision
}

// mixed reports whether some pods run another template than the workload's.
func (w Workload) mixed() bool { return !w.observed || w.updated < w.total }

func (w Workload) command(verb string) string {
	return fmt.Sprintf("kubectl %s %s/%s -n %s", verb, strings.ToLower(w.Kind), w.Name, w.Namespace)
}

func ready(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
