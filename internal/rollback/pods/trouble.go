package pods

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// crashes is how many restarts make a crash loop hopeless. Programs often crash once or twice while what they need starts.
const crashes = 3

// Registries and the kubelet report these causes only as text.
var (
	missing = regexp.MustCompile(`(?i)not found|manifest unknown|does not exist|couldn't find key`)
	denied  = regexp.MustCompile(`(?i)denied|unauthorized|forbidden`)
)

// troubleOf says why a pod is not ready. A failure from before the given time may have had a cause that is now gone.
func troubleOf(pod corev1.Pod, since time.Time) Progress {
	if ready(pod) {
		return Progress{}
	}
	progress := Progress{Reason: fmt.Sprintf("the pod %s is not ready", pod.Name)}
	for _, c := range pod.Status.Conditions {
		if c.Status == corev1.ConditionFalse && c.Message != "" {
			progress.Reason = fmt.Sprintf("the pod %s is not ready: %s: %s", pod.Name, c.Reason, c.Message)
		}
	}
	for _, container := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if waiting := container.State.Waiting; waiting != nil && waiting.Reason != "PodInitializing" && !progress.Stuck {
			progress.Reason = strings.TrimSuffix(fmt.Sprintf("the container %s of the pod %s is in %s: %s", container.Name, pod.Name, waiting.Reason, waiting.Message), ": ")
			if last := container.LastTerminationState.Terminated; last != nil {
				progress.Reason += fmt.Sprintf(" (it last ended with %s, exit code %d)", last.Reason, last.ExitCode)
			}
			progress.Stuck = hopeless(container, !pod.CreationTimestamp.Time.Before(since), since)
		}
	}
	return progress
}

func hopeless(container corev1.ContainerStatus, newPod bool, since time.Time) bool {
	switch waiting := container.State.Waiting; waiting.Reason {
	case "InvalidImageName", "ErrImageNeverPull":
		return true
	case "ErrImagePull", "ImagePullBackOff":
		return newPod && (missing.MatchString(waiting.Message) || denied.MatchString(waiting.Message))
	case "CreateContainerConfigError":
		return newPod && missing.MatchString(waiting.Message)
	case "CrashLoopBackOff":
		last := container.LastTerminationState.Terminated
		return container.RestartCount >= crashes && (newPod || last != nil && last.StartedAt.After(since))
	}
	return false
}
