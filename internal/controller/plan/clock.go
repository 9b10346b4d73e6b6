package plan

import (
	"context"
	"sync"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// admissionClock remembers for a while whether the clock that policies read is running. No event tells that.
type admissionClock struct {
	mu      sync.Mutex
	running bool
	until   time.Time
}

func (r *reconciler) clockRuns(ctx context.Context, now time.Time) (bool, error) {
	c := &r.admissionClock
	c.mu.Lock()
	defer c.mu.Unlock()
	if now.Before(c.until) {
		return c.running, nil
	}
	running, err := r.Policies.ClockRuns(ctx, now)
	if err != nil {
		return false, err
	}
	if c.running, c.until = running, now.Add(time.Second); running {
		c.until = now.Add(30 * time.Second)
	}
	return running, nil
}

// reportClock decides whether the plan's policies follow the clock. They do so only when something is due, because
// kube-apiserver evaluates such a policy once for each of its replicas.
func (r *reconciler) reportClock(ctx context.Context, plan *v1alpha1.ProtectionPlan, g goal, now time.Time) {
	const condition = v1alpha1.ConditionClockRunning
	if !g.inForce() || !policy.NeedsClock(scope.PolicyInput(plan), now) {
		conditions.Delete(plan, condition)
		return
	}
	if g.queued && !conditions.Has(plan, condition) {
		return // kube-apiserver would compile a standby policy, for a few seconds' use, while the real ones wait.
	}
	switch running, err := r.clockRuns(ctx, now); {
	case err != nil && !conditions.Has(plan, condition):
		conditions.MarkUnknown(plan, condition, "ProbeFailed", "%s", err)
	case err != nil: // Keep what is known. The freeze must not wait for its fallback.
	case running:
		conditions.MarkTrue(plan, condition, "Running", "Windows open and close, and exceptions expire, even while the controllers are down")
	default:
		conditions.MarkFalse(plan, condition, "NoClock",
			"Admission policies cannot tell the time, so no window opens or closes and no exception expires while the controllers are down")
	}
}
