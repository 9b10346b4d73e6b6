package pods

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// A Rollback is what Progress needs to know of one.
type Rollback struct {
	// SnapshotTaken and Started bound the time in which a container may have read other configuration than the snapshot's.
	SnapshotTaken, Started time.Time
	// Changed is the configuration that may not have reached the workload's pods.
	Changed Configuration
}

// Progress is how far a workload's pods are. The zero Progress means that all are restored and available.
type Progress struct {
	// Reason says what is missing.
	Reason string
	// Stuck is true if waiting will not help.
	Stuck bool
}

// Progress judges a workload after a rollback, given the pods that its selector matches.
func (w Workload) Progress(selected []corev1.Pod, rollback Rollback) Progress {
	if !w.observed {
		return Progress{Reason: "Kubernetes has yet to act on it"}
	}
	running := w.running(selected)
	if w.total == w.desired && w.updated == w.desired && w.available == w.desired {
		return w.configured(running, rollback)
	}
	var restored Progress
	for _, pod := range running {
		if w.upToDate(pod) && !ready(pod) && !restored.Stuck {
			restored = troubleOf(pod, rollback.Started)
		}
	}
	progress := w.refused(rollback.Started)
	if restored.Reason == "" && progress.Reason == "" && w.mixed() {
		progress = w.outdated(running)
	}
	counts := fmt.Sprintf("of the %d pods that it should have, %d run the restored template; %d of all its %d are available", w.desired, w.updated, w.available, w.total)
	return Progress{Reason: cmp.Or(restored.Reason, progress.Reason, counts), Stuck: restored.Stuck || progress.Stuck}
}

// outdated judges a workload that still has pods of another template.
func (w Workload) outdated(running []corev1.Pod) Progress {
	outdated := slices.DeleteFunc(slices.Clone(running), w.upToDate)
	blocked := w.ordered && slices.ContainsFunc(outdated, func(pod corev1.Pod) bool { return troubleOf(pod, time.Time{}).Stuck })
	atPartition := w.partition > 0 && w.total == w.desired && w.available == w.desired && w.updated >= w.desired-w.partition
	// A pod that is being deleted still counts in the status, although its successor will run the restored template.
	deleting := w.Kind == StatefulSet && len(running) > 0 && len(outdated) == 0
	if deleting {
		return Progress{}
	}
	return Progress{Reason: w.heldBack(outdated), Stuck: w.paused || w.onDelete || blocked || atPartition}
}

// refused returns what a Deployment's conditions say against it. An earlier rollout's deadline does not count.
func (w Workload) refused(since time.Time) (progress Progress) {
	for _, c := range w.conditions {
		switch {
		case c.Type == appsv1.DeploymentReplicaFailure && c.Status == corev1.ConditionTrue:
			progress.Reason = c.Message
		case c.Reason == "ProgressDeadlineExceeded" && c.LastUpdateTime.After(since):
			progress.Reason, progress.Stuck = cmp.Or(progress.Reason, c.Message), true
		}
	}
	return progress
}

// configured looks for a pod that started with configuration which the rollback has replaced.
func (w Workload) configured(running []corev1.Pod, rollback Rollback) Progress {
	atStart := sets.List(w.readings(rollback.Changed).atStart)
	i := slices.IndexFunc(running, func(pod corev1.Pod) bool {
		return slices.ContainsFunc(startsOf(pod), func(at time.Time) bool { return !at.Before(rollback.SnapshotTaken) && !at.After(rollback.Started) })
	})
	if len(atStart) == 0 || i < 0 {
		return Progress{}
	}
	return Progress{Stuck: true, Reason: fmt.Sprintf("the pod %s read %s before the rollback, and keeps those values until you run: %s", running[i].Name, Some(atStart), w.restart())}
}

// startsOf returns when each of a pod's containers last started.
func startsOf(pod corev1.Pod) []time.Time {
	var starts []time.Time
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if state := container.State; state.Running != nil {
			starts = append(starts, state.Running.StartedAt.Time)
		} else if state.Terminated != nil {
			starts = append(starts, state.Terminated.StartedAt.Time)
		}
	}
	if len(starts) == 0 {
		return []time.Time{pod.CreationTimestamp.Time}
	}
	return starts
}
