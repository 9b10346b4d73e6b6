package integration

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestWithoutKyvernoAPlanStallsAndKeepsItsNativePolicies(t *testing.T) {
	frozen, open := newNamespace(t), newNamespace(t)
	earlier := freeze(t, planSpec(frozen, v1alpha1.BlockCreate))
	stop := watchesForGap(t, frozen)
	withValues(t, kyvernoValues)
	later := createPlan(t, planSpec(open, v1alpha1.BlockCreate))
	assert.True(t, isInEffect(earlier.stalls("keeps its native policies", "Kyverno is missing or older than 1.17")))
	assert.False(t, isInEffect(later.stalls("Kyverno is missing or older than 1.17")))

	// Kyverno 1.16 has the kind, but not its version.
	installCRD(t, "policies.kyverno.io", "v1beta1", "ValidatingPolicy", "validatingpolicies")
	t.Cleanup(func() { kubectl(t, home).do("delete crd validatingpolicies.policies.kyverno.io") })
	createPlan(t, planSpec(open, v1alpha1.BlockDelete)).stalls("Kyverno is missing or older than 1.17")

	stop()
	earlier.cancel()
	awaitsThawed(t, frozen)
}

func (p plan) stalls(saying ...string) *v1alpha1.ProtectionPlan {
	p.t.Helper()
	return p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		stalled := meta.FindStatusCondition(got.Status.Conditions, "Stalled")
		require.NotNil(c, stalled)
		for _, text := range saying {
			assert.Contains(c, stalled.Message, text)
		}
	})
}

func isInEffect(p *v1alpha1.ProtectionPlan) bool {
	return meta.IsStatusConditionTrue(p.Status.Conditions, v1alpha1.ConditionActive)
}

// watchesForGap sends forbidden writes until stop is called, which fails the test if one was admitted.
func watchesForGap(t *testing.T, namespace string) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var sent, admitted atomic.Int64
	done := make(chan struct{})
	go func() {
		defer close(done)
		pace := rate.NewLimiter(50, 1)
		for ; pace.Wait(ctx) == nil; sent.Add(1) {
			if createCanary(t, namespace) == nil {
				admitted.Add(1)
			}
		}
	}()
	return func() {
		t.Helper()
		cancel()
		<-done
		t.Logf("%d forbidden writes were sent", sent.Load())
		assert.Positive(t, sent.Load())
		assert.Zero(t, admitted.Load(), "writes were admitted in the freeze")
	}
}
