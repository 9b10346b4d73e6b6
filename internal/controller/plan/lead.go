package plan

import (
	"context"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A window must not open late, so its policies are created early.
const (
	// leastLead is for kube-apiserver, which takes up to a second to load a policy.
	leastLead = 2 * time.Second
	// leadPerPolicy is the extra time for each policy due at the same moment. kube-apiserver compiles each one twice.
	leadPerPolicy = 300 * time.Millisecond
	// freePolicies is how many policies leastLead has time for.
	freePolicies = 4
	mostLead     = 30 * time.Second
	// crowdedLead is the lead from which compiling the policies takes most of it.
	crowdedLead = 2 * leastLead
	recount     = 100 * time.Millisecond
)

// leadTimeEstimator counts the policies of the windows that are about to open.
type leadTimeEstimator struct {
	plans client.Reader

	mu       sync.Mutex
	counted  time.Time
	policies int
}

func (c *leadTimeEstimator) estimate(ctx context.Context, now time.Time) time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	var plans v1alpha1.ProtectionPlanList
	if now.Sub(c.counted) > recount && c.plans.List(ctx, &plans, client.UnsafeDisableDeepCopy) == nil {
		c.counted, c.policies = now, 0
		for i := range plans.Items {
			c.policies += policiesDue(&plans.Items[i], now)
		}
	}
	return min(leastLead+time.Duration(max(0, c.policies-freePolicies))*leadPerPolicy, mostLead)
}

// policiesDue also counts a plan that has no status yet, so that the first of many new plans knows of the others.
func policiesDue(plan *v1alpha1.ProtectionPlan, now time.Time) int {
	switch status := &plan.Status; {
	case status.Phase == "":
		return len(plan.Spec.Policies)
	case status.Phase == v1alpha1.PhaseScheduled && status.Approval.ApprovedSpec != nil && status.Window.StartAt != nil && status.Window.StartAt.Sub(now) < mostLead:
		return len(status.Approval.ApprovedSpec.Policies)
	default:
		return 0
	}
}
