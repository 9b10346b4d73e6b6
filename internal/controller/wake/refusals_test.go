package wake

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/gitops/marks"
)

const policy = "telark-holiday-bc-0123456789"

// tool stands for a source whose status changes.
type tool struct {
	*refusals
	status gitopsclient.Status
}

func (s *tool) reports(policy, attempt string) {
	next := gitopsclient.Status{Source: marks.Source{Kind: marks.HelmRelease, Name: "shop"}, Policy: policy, Attempt: attempt}
	s.note(gitopsclient.Change{Before: s.status, After: next})
	s.status = next
}

func TestAReconcileIsRequestedOnceForEachAttemptUpToALimit(t *testing.T) {
	shop, requests := &tool{refusals: newRefusals()}, 0
	for attempt := range 20 {
		shop.reports(policy, strconv.Itoa(attempt))
		for _, status := range shop.due(policy) {
			shop.requested(status)
			requests++
		}
		assert.Empty(t, shop.due(policy))
	}
	assert.Equal(t, 5, requests)

	shop.reset(policy)
	assert.Len(t, shop.due(policy), 1, "the policy came back, and went again")
}

func TestAnAttemptDuringARequestGetsItsOwn(t *testing.T) {
	shop := &tool{refusals: newRefusals()}
	shop.reports(policy, "first")
	due := shop.due(policy)
	shop.reports(policy, "second")
	shop.requested(due[0])
	assert.Equal(t, []gitopsclient.Status{shop.status}, shop.due(policy))
}

func TestForbiddenIsFinalForOneRefusal(t *testing.T) {
	shop := &tool{refusals: newRefusals()}
	shop.reports(policy, "first")
	shop.giveUp(shop.status)
	shop.reports(policy, "second")
	assert.Empty(t, shop.due(policy))

	shop.reports("another", "third")
	assert.Len(t, shop.due("another"), 1)
	shop.reports("", "")
	assert.Empty(t, shop.byPolicy, "a source that has recovered takes no memory")
}
