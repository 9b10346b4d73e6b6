//go:build cluster

package cluster

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (c *cluster) rollsBackACrash(t *testing.T) {
	good := c.frontendImage(t)
	snapshots := c.awaitsRecorded(t, good).Snapshots
	generation := snapshots[len(snapshots)-1].Generation

	c.run(t, releaseOf("shop:broken"))
	eventually(t, func(collect *assert.CollectT) {
		assert.True(collect, slices.ContainsFunc(c.pods(collect, shop), hasPanicked), "no pod has crashed")
	})
	_, err := c.frontendAnswer(t)
	assert.Error(t, err, "the shop is still open")
	c.awaitsApplication(t, func(collect *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Equal(collect, []string{"shop:broken"}, status.Images)
		assert.Equal(collect, v1alpha1.HealthDown, status.Health.Status)
	})

	c.run(t, fmt.Sprintf("kubectl-telark rollback frontend --to %d --as alice --reason=crash --yes", generation))
	c.awaitsServing(t, good)
	c.awaitsPods(t, shop)
	c.awaitsRecorded(t, good)
}

// hasPanicked reports whether the kubelet has restarted a pod's container after a panic, with which Go exits 2.
func hasPanicked(pod corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		last := status.LastTerminationState.Terminated
		return status.RestartCount > 0 && last != nil && last.ExitCode == 2
	})
}
