// Package gauges serves the state of plans and applications to Prometheus.
package gauges

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/window"
	"github.com/telark/apiserver/internal/history/fairshare"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var (
	planPhase = prometheus.NewDesc("telark_plan_phase",
		"1 for the phase that a plan is in.", []string{"plan", "phase", "mode"}, nil)
	planHealth = prometheus.NewDesc("telark_plan_health",
		"1 for the health of a plan's policies.", []string{"plan", "health"}, nil)
	planExceptions = prometheus.NewDesc("telark_plan_exceptions",
		"Exceptions that are in force.", []string{"plan"}, nil)
	approvalDue = prometheus.NewDesc("telark_plan_approval_due_timestamp_seconds",
		"When the spec that waits for approval would hold.", []string{"plan"}, nil)
	nextEdge = prometheus.NewDesc("telark_next_edge_timestamp_seconds",
		"When a window next opens or closes, or an exception expires; +Inf if never.", nil, nil)
	heldSince = prometheus.NewDesc("telark_application_hold_timestamp_seconds",
		"Since when a rollback has been held against GitOps tools.", []string{"application"}, nil)
	// Prometheus gives the label namespace to the pod that it scrapes.
	snapshotBytes = prometheus.NewDesc("telark_snapshot_bytes",
		"What the snapshots of a namespace take of the budget.", []string{"workload_namespace"}, nil)
	snapshotBudget = prometheus.NewDesc("telark_snapshot_budget_bytes",
		"How much all snapshots may take.", nil, nil)
)

// State reads its gauges from the cache at each scrape. Only the leader serves them, so their
// absence means that there is none.
type State struct {
	Cache          client.Reader
	Clock          clock.PassiveClock
	SnapshotBudget int64
}

// Start serves the gauges until ctx ends.
func (s State) Start(ctx context.Context) error {
	if err := metrics.Registry.Register(s); err != nil {
		return err
	}
	<-ctx.Done()
	metrics.Registry.Unregister(s)
	return nil
}

// Describe implements prometheus.Collector.
func (s State) Describe(out chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{planPhase, planHealth, planExceptions, approvalDue, nextEdge, heldSince, snapshotBytes, snapshotBudget} {
		out <- desc
	}
}

// Collect implements prometheus.Collector.
func (s State) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	var (
		plans v1alpha1.ProtectionPlanList
		apps  v1alpha1.ApplicationList
	)
	if err := errors.Join(s.Cache.List(ctx, &plans, client.UnsafeDisableDeepCopy), s.Cache.List(ctx, &apps, appcache.Outlines)); err != nil {
		out <- prometheus.NewInvalidMetric(planPhase, err)
		return
	}
	gauge := func(desc *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
	}
	now, edge := s.Clock.Now(), math.Inf(1)
	for i := range plans.Items {
		plan := &plans.Items[i]
		gauge(planPhase, 1, plan.Name, string(plan.Status.Phase), string(plan.Status.Mode))
		gauge(planHealth, 1, plan.Name, string(plan.Status.Health))
		holders := exception.Holders(plan.Status.Exceptions, now)
		gauge(planExceptions, float64(len(holders.Users)+len(holders.Groups)), plan.Name)
		if approval.Waiting(plan, now) {
			gauge(approvalDue, float64(dueAt(plan, now).Unix()), plan.Name)
		}
		for _, t := range edgesOf(plan, now) {
			if t.After(now) {
				edge = min(edge, float64(t.Unix()))
			}
		}
	}
	gauge(nextEdge, edge)
	var usage fairshare.Usage
	for i := range apps.Items {
		if hold := apps.Items[i].Status.Hold; hold != nil {
			gauge(heldSince, float64(hold.Since.Unix()), apps.Items[i].Name)
		}
		for _, ref := range apps.Items[i].Status.Snapshots {
			usage.Add(&ref)
		}
	}
	gauge(snapshotBudget, float64(s.SnapshotBudget))
	for namespace, size := range usage.ByNamespace {
		gauge(snapshotBytes, float64(size), namespace)
	}
}

func dueAt(plan *v1alpha1.ProtectionPlan, now time.Time) time.Time {
	schedule, _ := window.Of(&plan.Spec) // An invalid schedule counts as permanent.
	start := schedule.At(now).Start
	if requested := plan.Status.Approval.RequestedAt; requested != nil && requested.After(start) {
		return requested.Time
	}
	return start
}

func edgesOf(plan *v1alpha1.ProtectionPlan, now time.Time) []time.Time {
	if !approval.HasUnexpiredEffectiveSpec(plan, now) {
		return nil
	}
	schedule, _ := window.InForce(plan)
	w := schedule.At(now)
	return []time.Time{w.Start, w.End, exception.NextExpiry(plan.Status.Exceptions, now)}
}
