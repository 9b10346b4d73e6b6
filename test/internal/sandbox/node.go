package sandbox

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
)

// BrokenImage is the text that, anywhere in an image reference, keeps its pod from becoming ready.
const BrokenImage = "broken"

// startNode stands in for a kubelet. Pods stay unbound and get no IP, so nothing ever dials one,
// and they go as soon as they are deleted.
func (s *Sandbox) startNode(context.Context) error {
	ctx, cancel := context.WithCancel(context.Background())
	factory := informers.NewSharedInformerFactory(s.kube, 0)
	s.cleanups = append(s.cleanups, factory.Shutdown, cancel)

	start := func(obj any) {
		// Only a pending pod is touched, so that a test can set a running pod's status itself.
		if pod := obj.(*corev1.Pod); pod.Status.Phase == corev1.PodPending && pod.DeletionTimestamp == nil {
			// After a conflict, the newer pod comes by as an event.
			_, _ = s.kube.CoreV1().Pods(pod.Namespace).UpdateStatus(ctx, started(pod), metav1.UpdateOptions{})
		}
	}
	_, err := factory.Core().V1().Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: start, UpdateFunc: func(_, obj any) { start(obj) },
	})
	factory.Start(ctx.Done())
	return err
}

func started(pod *corev1.Pod) *corev1.Pod {
	pod = pod.DeepCopy()
	phase, ready := corev1.PodRunning, corev1.ConditionTrue
	switch broken := slices.IndexFunc(pod.Spec.Containers, func(c corev1.Container) bool { return strings.Contains(c.Image, BrokenImage) }); {
	case broken >= 0:
		ready, pod.Status.ContainerStatuses = corev1.ConditionFalse, []corev1.ContainerStatus{unpulled(pod.Spec.Containers[broken])}
	case pod.Spec.RestartPolicy != corev1.RestartPolicyAlways:
		phase, ready = corev1.PodSucceeded, corev1.ConditionFalse
	}
	pod.Status.Phase, pod.Status.StartTime = phase, new(metav1.Now())
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: ready, LastTransitionTime: metav1.Now()}}
	return pod
}

// unpulled is how a kubelet reports an image that the registry does not have.
func unpulled(container corev1.Container) corev1.ContainerStatus {
	message := fmt.Sprintf("Back-off pulling image %q: ErrImagePull: %[1]s: not found", container.Image)
	return corev1.ContainerStatus{
		Name: container.Name, Image: container.Image,
		State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff", Message: message}},
	}
}
