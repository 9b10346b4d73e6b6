//go:build cluster

package cluster

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func (c *cluster) freezesARelease(t *testing.T) {
	const plan = "holiday"
	c.propose(t, plan)
	c.run(t, releaseOf("shop:v2")+" --dry-run=server") // The plan has no effect yet.
	assert.Contains(t, refused(t, c.command("kubectl-telark approve "+plan+" --as alice --yes")), "ask another approver")

	c.approve(t, plan)
	assert.Contains(t, refused(t, c.command(releaseOf("shop:v2"))), `Telark protection plan "holiday" refuses`)
	c.awaitsServing(t, "shop:v1")
	// Only the observer can have seen this, so kube-apiserver reaches it through its Service.
	eventually(t, func(collect *assert.CollectT) {
		report, err := c.command("kubectl-telark report " + plan).CombinedOutput()
		require.NoError(collect, err, "%s", report)
		assert.Regexp(collect, `alice +UPDATE shop/Deployment/frontend +refused`, string(report))
	})

	c.cancel(t, plan)
	c.run(t, releaseOf("shop:v2"))
	c.awaitsServing(t, "shop:v2")
	c.awaitsRecorded(t, "shop:v2")
	assert.Regexp(t, `alice +Deployment frontend: image changed from shop:v1 to shop:v2`, c.run(t, "kubectl-telark history frontend"))
}

// propose has alice write a plan that refuses every write to the shop.
func (c *cluster) propose(t *testing.T, plan string) {
	create := c.command("kubectl create -f - --as alice")
	create.Stdin = strings.NewReader(strings.Replace(read(t, "testdata/plan.yaml"), "NAME", plan, 1))
	run(t, create)
}

// approve returns once the freeze is in effect.
func (c *cluster) approve(t *testing.T, plan string) {
	c.run(t, "kubectl-telark approve "+plan+" --as bob --yes")
	eventually(t, func(collect *assert.CollectT) { assert.ErrorContains(collect, c.tryWrite(), plan) })
}

// cancel returns once the freeze has ended. Only the controllers can end it, so one of them leads.
func (c *cluster) cancel(t *testing.T, plan string) {
	c.run(t, "kubectl-telark cancel "+plan+" --as bob --reason=over")
	eventually(t, func(collect *assert.CollectT) { assert.NoError(collect, c.tryWrite()) })
}
