package enforcement

import (
	"context"
	"time"

	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/probe"
)

// InEffect reports whether the cluster applies the policy in the mode that it was rendered for.
func (i *Installer) InEffect(ctx context.Context, rendered policy.Rendered) (bool, error) {
	answer, err := i.prober.Policy(ctx, rendered.Policy.Name)
	if rendered.Denies() {
		return answer == probe.Denied, blameKyverno(err)
	}
	return answer == probe.Warned, blameKyverno(err)
}

// Retire removes a policy, and reports whether the cluster has stopped applying it.
func (i *Installer) Retire(ctx context.Context, name string) (gone bool, err error) {
	if err := i.Remove(ctx, name); err != nil {
		return false, err
	}
	return i.Gone(ctx, name)
}

// Gone reports whether the cluster has stopped applying a policy.
func (i *Installer) Gone(ctx context.Context, name string) (bool, error) {
	answer, err := i.prober.Policy(ctx, name)
	return err == nil && answer == probe.Silent, blameKyverno(err)
}

// Lingers reports whether the engine has yet to catch up with the deletion of a policy. A new one of that name would
// answer a probe at once, and lapse when the deletion arrives. kube-apiserver loads its own policies all together,
// so there the one that it replaces would cover that moment.
func (i *Installer) Lingers(ctx context.Context, name string) (bool, error) {
	if i.options.Engine != policy.Kyverno {
		return false, nil
	}
	return i.kyverno.lingers(ctx, name)
}

// ProbeInterval is how often a policy that was seen in effect must be probed again. It is zero for the native engine,
// which applies what is stored. Kyverno can stop without a trace in its policies, as when it is scaled to zero.
func (i *Installer) ProbeInterval() time.Duration {
	if i.options.Engine == policy.Kyverno {
		return 15 * time.Second
	}
	return 0
}

// ClockRuns reports whether the clock that policies read agrees with now, as nearly as its ticks allow.
func (i *Installer) ClockRuns(ctx context.Context, now time.Time) (bool, error) {
	if i.options.Engine == policy.Kyverno {
		return true, nil // Its policies read the time of its own pods.
	}
	const mostBehind, mostAhead = 30 * time.Second, 5 * time.Second
	if recent, err := i.prober.ClockReached(ctx, now.Add(-mostBehind)); !recent {
		return false, err
	}
	ahead, err := i.prober.ClockReached(ctx, now.Add(mostAhead))
	return !ahead, err
}
