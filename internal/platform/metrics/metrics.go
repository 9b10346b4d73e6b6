// Package metrics holds what the controllers tell Prometheus.
package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
)

var (
	registered = promauto.With(metrics.Registry)

	// Violations has the labels plan, rule and outcome.
	Violations = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "telark_violations_total", Help: "Writes that a plan forbids, by whether they were refused, audited or excepted.",
	}, []string{"plan", "rule", "outcome"})
	// Repairs has the label plan.
	Repairs = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "telark_policy_repairs_total", Help: "Admission policies that were put back after an edit or a deletion.",
	}, []string{"plan"})
	// Rollbacks has the label status.
	Rollbacks = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "telark_rollbacks_total", Help: "Rollbacks, by how they ended.",
	}, []string{"status"})
	// Evictions has the label need.
	Evictions = registered.NewCounterVec(prometheus.CounterOpts{
		Name: "telark_snapshot_evictions_total", Help: "Snapshots that were dropped because the budget was short, by what they were needed for.",
	}, []string{"need"})
	// OpeningDelay is in seconds.
	OpeningDelay = registered.NewHistogram(prometheus.HistogramOpts{
		Name: "telark_window_opening_delay_seconds", Help: "How long after its start a scheduled window was seen in effect.",
		Buckets: []float64{0, 0.5, 1, 2, 5, 15, 60, 300, 1800},
	})
)

// Forget drops the series of a deleted plan.
func Forget(plan string) {
	Violations.DeletePartialMatch(prometheus.Labels{"plan": plan})
	Repairs.DeleteLabelValues(plan)
}
