package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAnAuthorCannotEndOrOpenTheirFreezeButAnotherApproverCan(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	p := freeze(t, inProduction(planSpec(namespace, v1alpha1.BlockCreate)))
	alice, bob := telark(t, author), telark(t, approver)
	except := "except " + p.name + " --reason outage --for-user shop/ci"
	ci := kubectl(t, namespace).asPrivileged("system:serviceaccount:shop:ci")

	alice.exits(1, "cancel --reason mine "+p.name, "nobody may cancel their own freeze")
	alice.exits(1, except, "nobody may grant an exception to their own freeze")
	bob.exits(1, "cancel "+p.name, "spec.reason: Required")
	ci.refused(canary, p.name)

	bob.do(except, "Let system:serviceaccount:shop:ci through", "the service account shop/ci does not exist")
	ci.do(canary)
	alice.do("except " + p.name + " --revoke shop/ci")
	ci.refused(canary, p.name)
	bob.do("cancel --reason over "+p.name, "Canceled by bob: over")
}

func TestAPipedAnswerDecidesWhetherToApproveOrReject(t *testing.T) {
	t.Parallel()
	p, bob := createPlan(t, inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate))), telark(t, approver)
	bob.reading("n\n").exits(1, "approve "+p.name, "declined")
	bob.reading("\n").exits(1, "reject "+p.name, "declined")
	assert.Equal(t, v1alpha1.ApprovalPending, p.settles(v1alpha1.PhasePendingApproval).Status.Approval.State)
	bob.reading("y").do("reject "+p.name, "Rejected")
}
