package integration

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	eventv1 "github.com/fluxcd/pkg/apis/event/v1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func metricsHave(t *testing.T, patterns ...string) {
	t.Helper()
	eventually(t, func(c *assert.CollectT) {
		body, err := box.Controllers.Get(t.Context(), "/metrics")
		require.NoError(c, err)
		for _, pattern := range patterns {
			assert.True(c, regexp.MustCompile("(?m)^"+pattern).Match(body), pattern)
		}
	})
}

func TestMetricsFollowAPlan(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	waiting := createPlan(t, inProduction(planSpec(namespace, v1alpha1.BlockDelete)))
	p := freeze(t, between(planSpec(namespace, v1alpha1.BlockCreate), time.Now().Add(6*time.Second), time.Now().Add(time.Hour)))
	kubectl(t, namespace).refused("create configmap refused", p.name)
	kubectl(t, home).do("delete validatingadmissionpolicy " + p.stored().Status.RenderedPolicies[0])
	metricsHave(t,
		fmt.Sprintf(`telark_plan_phase{mode="enforce",phase="active",plan=%q} 1$`, p.name),
		fmt.Sprintf(`telark_violations_total{outcome="refused",plan=%q,rule="block-create"} 1$`, p.name),
		fmt.Sprintf(`telark_policy_repairs_total{plan=%q} 1$`, p.name),
		fmt.Sprintf(`telark_plan_approval_due_timestamp_seconds{plan=%q} \d`, waiting.name),
		`telark_window_opening_delay_seconds_count [1-9]`, `telark_next_edge_timestamp_seconds \d`)
}

func TestEvidenceSurvivesARestartAndGoesAfterItsRetention(t *testing.T) {
	namespace, telark := newNamespace(t), kubectl(t, home)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	kubectl(t, namespace).asPrivileged("dave").refused("create configmap again", p.name)
	p.hasViolations("refused dave CREATE ConfigMap/again block-create 1")

	var posted sync.Map
	notifications := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var event eventv1.Event
		if json.NewDecoder(r.Body).Decode(&event) == nil && event.InvolvedObject.Name == p.name {
			posted.Store(event.InvolvedObject.Kind+" "+event.Reason, event.Message)
		}
	}))
	defer notifications.Close()
	withValues(t, "    eventsAddress: "+notifications.URL+"\nreports: {retention: 1s}\nexceptions: {maxDuration: 10m}\ndashboard: {enabled: true}\n")
	assert.JSONEq(t, read(t, box.Root+"/charts/telark/monitoring/dashboard.json"), telark.do(`get configmap telark-dashboard -o jsonpath={.data.telark\.json}`))

	granted := p.except(`{"user":"erin","reason":"outage"}`)
	assert.Equal(t, 10*time.Minute, granted.ExpiresAt.Sub(granted.GrantedAt.Time))
	eventually(t, func(c *assert.CollectT) {
		message, _ := posted.Load("ProtectionPlan ExceptionGranted")
		assert.Contains(c, fmt.Sprint(message), "bob lets erin through")
	})
	kubectl(t, namespace).asPrivileged("dave").refused("create configmap again", p.name)
	p.hasViolations("refused dave CREATE ConfigMap/again block-create 2")
	p.reports(func(c *assert.CollectT, r *v1beta1.PlanReport) { assert.Len(c, r.Exceptions, 1) })

	telark.do("delete tplan " + p.name)
	telark.awaits("get tplan "+p.name+" --subresource=report", "not found")
}

func TestAFollowerForgetsTheViolationsOfADeletedPlan(t *testing.T) {
	namespace, telark := newNamespace(t), kubectl(t, home)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	box.Controllers.Stop()
	telark.do(`patch lease telark-controllers -p '{"spec":{"holderIdentity":"another-replica","leaseDurationSeconds":3600}}'`)
	defer telark.do(`patch lease telark-controllers -p '{"spec":{"holderIdentity":""}}'`)
	require.NoError(t, box.Controllers.Start(t.Context()))

	kubectl(t, namespace).refused("create configmap refused", p.name)
	metricsHave(t, fmt.Sprintf(`telark_violations_total{.*plan=%q`, p.name), `leader_election_master_status{.*} 0$`)
	telark.do("delete tplan " + p.name)
	eventually(t, func(c *assert.CollectT) {
		body, err := box.Controllers.Get(t.Context(), "/metrics")
		require.NoError(c, err)
		assert.False(c, strings.Contains(string(body), p.name))
	})
}
