package integration

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// except has the approver send a request, and returns the plan's last exception once that is in effect.
func (p plan) except(spec string) v1alpha1.Exception {
	p.t.Helper()
	kubectl(p.t, home).as(approver).do(p.action("exceptions", spec))
	exceptions := p.settles(v1alpha1.PhaseActive).Status.Exceptions
	return exceptions[len(exceptions)-1]
}

func (p plan) announces(reason, saying string) {
	p.t.Helper()
	awaitsEvent(p.t, p.name, reason, saying)
}

func TestAnExceptionLetsItsHolderThroughOnePlanUntilItIsRevoked(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	shop := kubectl(t, namespace)
	shop.do("create configmap kept")
	p := freeze(t, inProduction(planSpec(namespace, v1alpha1.BlockCreate, v1alpha1.BlockDelete)))
	other := freeze(t, planSpec(namespace, v1alpha1.BlockDelete))
	const odd = `d"); true || ("ve\`

	granted := p.except(`{"user":` + toJSON(t, odd) + `,"reason":"outage"}`)
	assert.Equal(t, approver, granted.GrantedBy)
	assert.Equal(t, 4*time.Hour, granted.ExpiresAt.Sub(granted.GrantedAt.Time))
	shop.asPrivileged(odd).do("create configmap hotfix")
	shop.asPrivileged("erin").refused(canary, p.name)
	shop.asPrivileged(odd).refused("delete configmap kept --dry-run=server", other.name)
	assert.Equal(t, granted.ID, p.hasViolations("excepted " + odd + " CREATE ConfigMap/hotfix block-create 1").Items[0].Exception)
	assert.Equal(t, v1alpha1.ApprovalApproved, p.stored().Status.Approval.State)

	p.except(`{"group":"on-call","duration":"30m","reason":"outage"}`)
	onCall := shop.asPrivileged("erin").with("--as-group", "on-call")
	onCall.do(canary)
	p.except(`{"revoke":"` + granted.ID + `"}`)
	shop.asPrivileged(odd).refused(canary, p.name)
	onCall.do(canary)
	assert.Len(t, p.stored().Status.Enforced, 1, "the freeze never blinked")
	p.announces("ExceptionGranted", "bob lets the group on-call through")
	p.announces("ExceptionRevoked", granted.ID)

	p.cancel()
	kubectl(t, home).as(approver).refused(p.action("exceptions", `{"user":"dave","reason":"late"}`), "has ended")
	kubectl(t, home).as(author).do(p.action("reactivate", `{"reason":"again"}`))
	p.announces("Reactivated", "Reactivated by alice: again")
	p.approve()
	p.settles(v1alpha1.PhaseActive)
	onCall.refused(canary, p.name)
}

func TestAnExceptionExpiresByItself(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	p.except(`{"user":"dave","duration":"4s","reason":"outage"}`)
	ended := p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		require.NotNil(c, got.Status.Exceptions[0].EndedAt)
	}).Status.Exceptions[0]
	assert.False(t, ended.EndedAt.Before(&ended.ExpiresAt))
	kubectl(t, namespace).asPrivileged("dave").refused(canary, p.name)
	p.announces("ExceptionExpired", ended.ID)
}

func TestABadRequestForAnExceptionIsRefusedWithTheCause(t *testing.T) {
	t.Parallel()
	p := freeze(t, planSpec(newNamespace(t), v1alpha1.BlockCreate))
	bob := kubectl(t, home).as(approver).with("--as-group", "on-call")
	for spec, cause := range map[string]string{
		`{"user":"Bob","reason":"r"}`:                    "to themselves",
		`{"group":"on-call","reason":"r"}`:               "which they are in",
		`{"group":"system:authenticated","reason":"r"}`:  "which they are in",
		`{"user":"dave","reason":" "}`:                   "spec.reason: Required",
		`{"user":"dave ","reason":"r"}`:                  "no space around it",
		`{"user":"dave","group":"ops","reason":"r"}`:     "exactly one of",
		`{"user":"dave","duration":"4h1s","reason":"r"}`: "may not be more than 4h",
		`{"user":"dave","duration":"-1h","reason":"r"}`:  "at least one",
		`{"user":"dave","duration":"1w","reason":"r"}`:   "such as 14d",
		`{"revoke":"dave"}`:                              "no exception to revoke",
	} {
		bob.refused(p.action("exceptions", spec), cause)
	}
	grant := p.action("exceptions", `{"user":"dave","reason":"r"}`)
	kubectl(t, home).as("only-author").refused(grant, "forbidden")
	kubectl(t, home).as(robot).refused(grant, "forbidden")
	bob.do(grant + " --dry-run=server")
	assert.Empty(t, p.stored().Status.Exceptions)
}

func TestAWriteCountsAsExceptedOnlyOnceItPasses(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	p, dave := freeze(t, planSpec(namespace, v1alpha1.BlockCreate)), kubectl(t, namespace).asPrivileged("dave")
	// While a finalizer holds the old policy, the exception cannot take effect.
	old, cluster := p.stored().Status.RenderedPolicies[0], kubectl(t, home)
	objects := "validatingadmissionpolicy/" + old + " validatingadmissionpolicybinding/" + old
	if underKyverno {
		objects = "validatingpolicies.policies.kyverno.io/" + old
	}
	cluster.do(`patch ` + objects + ` --type=merge -p '{"metadata":{"finalizers":["example.com/hold"]}}'`)
	p.decide("exceptions", &v1beta1.PlanException{Spec: v1beta1.PlanExceptionSpec{User: "dave", Reason: "r"}})
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) { assert.Len(c, got.Status.RenderedPolicies, 2) })
	dave.refused("create configmap early", p.name)
	p.hasViolations("refused dave CREATE ConfigMap/early block-create 1")

	cluster.do(`patch ` + objects + ` --type=merge -p '{"metadata":{"finalizers":null}}'`)
	p.settles(v1alpha1.PhaseActive)
	dave.do("create configmap hotfix")
	p.hasViolations("refused dave CREATE ConfigMap/early block-create 1", "excepted dave CREATE ConfigMap/hotfix block-create 1")
}
