//go:build cluster

package cluster

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The pods of each namespace, counted by the name of their container.
var expectedPods = map[string]map[string]int{
	home: {"apiserver": 2, "controllers": 2},
	shop: {"frontend": 2, "stock": 1},
}

func (c *cluster) pods(t require.TestingT, namespace string) []corev1.Pod {
	var pods corev1.PodList
	require.NoError(t, c.admin.List(c.ctx, &pods, client.InNamespace(namespace)))
	return pods.Items
}

// awaitsPods waits until a namespace has exactly its expected pods, and all are ready.
func (c *cluster) awaitsPods(t *testing.T, namespace string) (pods []corev1.Pod) {
	t.Helper()
	eventually(t, func(collect *assert.CollectT) {
		pods = c.pods(collect, namespace)
		found := map[string]int{}
		for _, pod := range pods {
			found[pod.Spec.Containers[0].Name]++
			assert.True(collect, isReady(pod), "%s: %s", pod.Name, &pod.Status)
		}
		assert.Equal(collect, expectedPods[namespace], found)
	})
	return pods
}

func isReady(pod corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(condition corev1.PodCondition) bool {
		return condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue
	})
}

// checkSpread checks that the loss of one node would leave a replica of each program.
func (c *cluster) checkSpread(t *testing.T) {
	nodesOf := map[string][]string{}
	for _, pod := range c.awaitsPods(t, home) {
		program := pod.Spec.Containers[0].Name
		assert.NotContains(t, nodesOf[program], pod.Spec.NodeName, "both replicas of %s are on one node", program)
		nodesOf[program] = append(nodesOf[program], pod.Spec.NodeName)
	}
}

func containerID(pod corev1.Pod) string {
	return strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")
}

// checkContainers checks that the kernel holds each of Telark's containers to its memory limit, and that none has crashed.
func (c *cluster) checkContainers(t *testing.T) {
	for _, pod := range c.awaitsPods(t, home) {
		status := pod.Status.ContainerStatuses[0]
		assert.Zero(t, status.RestartCount, "%s: %s", pod.Name, &status.LastTerminationState)
		limit, used := memoryOf(t, containerID(pod))
		assert.Equal(t, pod.Spec.Containers[0].Resources.Limits.Memory().Value(), limit, pod.Name)
		t.Logf("%s on %s uses %d of %d MiB", pod.Name, pod.Spec.NodeName, used>>20, limit>>20)
	}
}

func memoryOf(t *testing.T, container string) (limit, used int64) {
	dir, limitFile, usedFile := "/sys/fs/cgroup", "memory.max", "memory.current"
	if _, err := os.Stat("/sys/fs/cgroup/memory"); err == nil { // cgroup v1
		dir, limitFile, usedFile = "/sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes"
	}
	bytesIn := func(file string) int64 {
		number, err := strconv.ParseInt(read(t, filepath.Join(dir, "k8s.io", container, file)), 10, 64)
		require.NoError(t, err)
		return number
	}
	return bytesIn(limitFile), bytesIn(usedFile)
}
