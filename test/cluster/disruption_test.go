//go:build cluster

package cluster

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// upgrades moves to the same images under another tag. make test-upgrade covers what differs between releases.
func (c *cluster) upgrades(t *testing.T) {
	for _, n := range c.nodes {
		for _, program := range programs {
			n.ctr(t, "images", "tag", imageOf(program, version), imageOf(program, "next"))
		}
	}
	c.underFreeze(t, "upgrade", oneRetry, func() {
		c.run(t, "helm upgrade telark-crds charts/telark-crds -n telark --reset-then-reuse-values")
		c.run(t, "helm upgrade telark charts/telark -n telark --reset-then-reuse-values --set image.tag=next --wait")
		for _, pod := range c.awaitsPods(t, home) {
			container := pod.Spec.Containers[0]
			assert.Equal(t, imageOf(container.Name, "next"), container.Image)
		}
	})
	c.checkSpread(t)
}

func imageOf(program, tag string) string { return "localhost/telark/" + program + ":" + tag }

// losesEachPod kills each of Telark's pods in turn, and so the leader too. None gets the time to hand anything over.
func (c *cluster) losesEachPod(t *testing.T) {
	c.underFreeze(t, "loss", someRetries, func() {
		for _, pod := range c.awaitsPods(t, home) {
			t.Logf("Killing %s", pod.Name)
			c.nodeOf(pod).ctr(t, "tasks", "kill", "--signal", "KILL", containerID(pod))
			require.NoError(t, c.admin.Delete(c.ctx, &pod, client.GracePeriodSeconds(0)))
			c.awaitsPods(t, home)
		}
	})
}

func (c *cluster) nodeOf(pod corev1.Pod) node {
	return c.nodes[slices.IndexFunc(c.nodes, func(n node) bool { return n.Name == pod.Spec.NodeName })]
}

// drainsEachNode moves every pod at least once, Telark's own among them.
func (c *cluster) drainsEachNode(t *testing.T) {
	image := c.frontendImage(t)
	c.underFreeze(t, "drain", oneRetry, func() {
		for _, n := range c.nodes {
			c.run(t, "kubectl drain "+n.Name+" --timeout="+patience.String())
			for _, pod := range append(c.awaitsPods(t, home), c.awaitsPods(t, shop)...) {
				assert.NotEqual(t, n.Name, pod.Spec.NodeName, pod.Name)
			}
			c.awaitsServing(t, image)
			c.run(t, "kubectl uncordon "+n.Name)
		}
	})
}
