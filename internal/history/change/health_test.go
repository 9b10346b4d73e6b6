package change

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestHealthComparesReadyAndDesiredReplicas(t *testing.T) {
	for name, c := range map[string]struct {
		workloads []inventory.Workload
		want      v1alpha1.HealthStatus
	}{
		"all ready":             {[]inventory.Workload{{Desired: 2, Ready: 2}}, v1alpha1.HealthHealthy},
		"some ready":            {[]inventory.Workload{{Desired: 2, Ready: 1}}, v1alpha1.HealthDegraded},
		"none ready":            {[]inventory.Workload{{Desired: 2}}, v1alpha1.HealthDown},
		"scaled to zero":        {[]inventory.Workload{{Ready: 1}}, v1alpha1.HealthUnknown},
		"a surge beside a loss": {[]inventory.Workload{{Desired: 2, Ready: 3}, {Desired: 2, Ready: 1}}, v1alpha1.HealthDegraded},
	} {
		objects := []*inventory.Object{{}} // An object that is no workload.
		for _, w := range c.workloads {
			objects = append(objects, &inventory.Object{Workload: &w})
		}
		health, _, _ := Assess(v1alpha1.ApplicationHealth{}, objects, Signs{}, start)
		assert.Equal(t, c.want, health.Status, name)
	}
}

// A moment is the state of a workload, some minutes after all its three replicas were ready.
type moment struct {
	minute, ready, desired                     int32
	written, rollingOut, gaveUp, waits, broken bool
	// records is the class and the severity of the entry that the moment adds, if any.
	records string
	// recheck is the minute at which the outcome would change by itself, if any.
	recheck int
}

func TestIncidentsAndRecoveriesAreRecordedOnce(t *testing.T) {
	const incident, recovery = "incident high", "recovery low"
	for name, moments := range map[string][]moment{
		"each step down is an incident, and only full health a recovery": {
			{minute: 1, ready: 2, desired: 3, records: incident},
			{minute: 2, ready: 1, desired: 3},
			{minute: 3, ready: 0, desired: 3, records: incident},
			{minute: 4, ready: 2, desired: 3},
			{minute: 5, ready: 3, desired: 3, records: recovery},
			{minute: 6, ready: 3, desired: 3},
		},
		"a rollout that finishes is neither": {
			{minute: 1, ready: 3, desired: 3, written: true, rollingOut: true, recheck: 11},
			{minute: 2, ready: 0, desired: 3, rollingOut: true, recheck: 11},
			{minute: 3, ready: 3, desired: 3},
			{minute: 4, ready: 2, desired: 3, records: incident},
		},
		"a rollout that stalls is an incident at its deadline": {
			{minute: 1, ready: 2, desired: 3, written: true, rollingOut: true, recheck: 11},
			{minute: 10, ready: 2, desired: 3, rollingOut: true, recheck: 11},
			{minute: 11, ready: 2, desired: 3, rollingOut: true, records: incident},
		},
		"pods that cannot start are one at once": {
			{minute: 1, ready: 0, desired: 3, written: true, rollingOut: true, recheck: 11},
			{minute: 2, ready: 0, desired: 3, rollingOut: true, broken: true, records: incident, recheck: 11},
			{minute: 3, ready: 3, desired: 3, broken: true, records: recovery},
		},
		"progress moves the deadline of a scale-up": {
			{minute: 1, ready: 3, desired: 6, recheck: 11},
			{minute: 9, ready: 4, desired: 6, recheck: 19},
			{minute: 11, ready: 4, desired: 6, recheck: 19},
			{minute: 19, ready: 4, desired: 6, records: incident},
		},
		"a rollout that Kubernetes gave up on is an incident at once": {
			{minute: 1, ready: 2, desired: 3, written: true, rollingOut: true, recheck: 11},
			{minute: 2, ready: 2, desired: 3, rollingOut: true, gaveUp: true, records: incident},
		},
		"it is one even while the old pods serve, until a rollout finishes": {
			{minute: 1, ready: 3, desired: 3, written: true, rollingOut: true, recheck: 11},
			{minute: 2, ready: 3, desired: 3, rollingOut: true, gaveUp: true, records: incident},
			{minute: 3, ready: 3, desired: 3, written: true, rollingOut: true, recheck: 13},
			{minute: 13, ready: 3, desired: 3, rollingOut: true, gaveUp: true},
			{minute: 14, ready: 3, desired: 3, written: true, records: recovery},
		},
		"a paused rollout is no incident, and delays no recovery": {
			{minute: 1, ready: 3, desired: 3, written: true, rollingOut: true, waits: true, recheck: 11},
			{minute: 20, ready: 3, desired: 3, rollingOut: true, waits: true},
			{minute: 21, ready: 2, desired: 3, rollingOut: true, waits: true, records: incident},
			{minute: 22, ready: 3, desired: 3, rollingOut: true, waits: true, records: recovery, recheck: 32},
		},
		"scaling to zero is no incident": {{minute: 1, written: true}},
	} {
		health := v1alpha1.ApplicationHealth{Status: v1alpha1.HealthHealthy, ReadyReplicas: 3, TotalReplicas: 3}
		for _, m := range moments {
			w := &inventory.Workload{Desired: m.desired, Ready: m.ready, RollingOut: m.rollingOut, GaveUp: m.gaveUp, Waits: m.waits, Patience: 10 * time.Minute}
			next, transition, deadline := Assess(health, []*inventory.Object{{Workload: w}}, Signs{Written: m.written, Broken: m.broken}, start.Add(time.Duration(m.minute)*time.Minute))
			health = next

			records, recheck := "", 0
			if transition.Happened() {
				entry := Classify(nil, 1, transition)
				records = fmt.Sprint(entry.ChangeClass, " ", entry.Severity)
				assert.Equal(t, "unknown", entry.ChangedBy, name)
			}
			if !deadline.IsZero() {
				recheck = int(deadline.Sub(start).Minutes())
			}
			assert.Equal(t, m.records, records, "%s: minute %d", name, m.minute)
			assert.Equal(t, m.recheck, recheck, "%s: minute %d", name, m.minute)
		}
	}
}
