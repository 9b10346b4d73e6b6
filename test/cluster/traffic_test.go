//go:build cluster

package cluster

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

var (
	// oneRetry is enough while pods end in good order: only a request on a closing connection may fail.
	oneRetry = wait.Backoff{Steps: 2, Duration: 100 * time.Millisecond}
	// someRetries is for a killed pod. Its Service sends it half of the new connections until kube-proxy sees that it is gone.
	someRetries = wait.Backoff{Steps: 8, Duration: 100 * time.Millisecond, Factor: 2}
)

// underFreeze disturbs the cluster during a full freeze, while reads of the plan and forbidden writes stream in.
func (c *cluster) underFreeze(t *testing.T, plan string, retries wait.Backoff, disturb func()) {
	c.propose(t, plan)
	c.approve(t, plan)
	eventually(t, func(collect *assert.CollectT) {
		phase, err := c.phaseOf(plan)
		assert.NoError(collect, err)
		assert.Equal(collect, v1alpha1.PhaseActive, phase)
	})

	running, stop := context.WithCancel(c.ctx)
	var streams sync.WaitGroup
	streams.Go(func() { c.streamReads(running, t, plan, retries) })
	streams.Go(func() { c.streamForbiddenWrites(running, t, plan) })
	func() {
		defer streams.Wait()
		defer stop()
		disturb()
	}()
	c.cancel(t, plan)
}

func (c *cluster) streamReads(running context.Context, t *testing.T, plan string, retries wait.Backoff) {
	failed := 0
	sent := stream(running, func() bool {
		var phase v1alpha1.PlanPhase
		err := retry.OnError(retries, func(err error) bool {
			failed++
			t.Logf("A read failed: %v", err)
			return true
		}, func() (err error) {
			phase, err = c.phaseOf(plan)
			return err
		})
		return assert.NoError(t, err, "no retry mended a read") && assert.Equal(t, v1alpha1.PhaseActive, phase)
	})
	t.Logf("%d reads, with %d failed tries", sent, failed)
}

func (c *cluster) streamForbiddenWrites(running context.Context, t *testing.T, plan string) {
	sent := stream(running, func() bool {
		return assert.ErrorContains(t, c.scaleFrontend(), plan, "the plan did not refuse a write")
	})
	t.Logf("%d forbidden writes", sent)
}

// stream sends requests until the context ends or one fails, and counts them.
func stream(running context.Context, send func() (passed bool)) (sent int) {
	_ = wait.PollUntilContextCancel(running, 100*time.Millisecond, true, func(context.Context) (bool, error) {
		sent++
		return !send(), nil
	})
	return sent
}

// phaseOf reads a plan from Telark's API server.
func (c *cluster) phaseOf(name string) (v1alpha1.PlanPhase, error) {
	var plan v1beta1.ProtectionPlan
	err := c.admin.Get(c.ctx, client.ObjectKey{Namespace: home, Name: name}, &plan)
	return plan.Status.Phase, err
}

func (c *cluster) scaleFrontend(options ...client.PatchOption) error {
	frontend := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: shop, Name: "frontend"}}
	return c.alice.Patch(c.ctx, frontend, client.RawPatch(types.MergePatchType, []byte(`{"spec":{"replicas":3}}`)), options...)
}

// tryWrite sends the forbidden write as a dry-run.
func (c *cluster) tryWrite() error { return c.scaleFrontend(client.DryRunAll) }
