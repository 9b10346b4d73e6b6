package change

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Transition is a change of health that belongs in the history. The zero Transition is none.
type Transition struct {
	Incident, Recovery bool
	from, to           v1alpha1.ApplicationHealth
}

// Happened reports whether there is anything to record.
func (t Transition) Happened() bool { return t.Incident || t.Recovery }

func (t Transition) findings() []finding {
	if !t.Happened() {
		return nil
	}
	f := finding{descriptor: descriptor{class: v1alpha1.ClassIncident, severity: high}}
	if t.Recovery {
		f.descriptor = descriptor{class: v1alpha1.ClassRecovery, severity: low}
	}
	f.FieldChange = v1alpha1.FieldChange{
		Field: "health", ChangeType: v1alpha1.ChangeUpdated,
		OldValue: string(cmp.Or(t.from.Incident, v1alpha1.HealthHealthy)), NewValue: string(t.to.Status),
		Description: fmt.Sprintf("The application is %s: %s", t.to.Status, t.to.Reason),
	}
	return []finding{f}
}

// Signs is what is known of an installation besides its objects.
type Signs struct {
	// Written is whether a workload has been written since the last assessment.
	Written bool
	// Broken is whether a workload that used to run has only pods that cannot start. Waiting does not mend that.
	Broken bool
}

// Assess returns the health of an installation's objects, and the transition to record in its history.
// A non-zero deadline is when to call Assess again, because the result can change then without any event.
func Assess(last v1alpha1.ApplicationHealth, objects []*inventory.Object, signs Signs, now time.Time) (health v1alpha1.ApplicationHealth, t Transition, deadline time.Time) {
	var (
		rollingOut, underWay bool
		gaveUp               *inventory.Object
		patience             time.Duration
	)
	for _, o := range objects {
		if w := o.Workload; w != nil && w.Desired > 0 {
			// Cap each workload's ready count, so that its surge pods do not hide another workload's missing pod.
			health.ReadyReplicas, health.TotalReplicas = health.ReadyReplicas+min(w.Ready, w.Desired), health.TotalReplicas+w.Desired
			rollingOut, underWay, patience = rollingOut || w.RollingOut, underWay || w.RollingOut && !w.Waits, max(patience, w.Patience)
			if w.GaveUp && w.RollingOut {
				gaveUp = o
			}
		}
	}
	health.Status, health.Reason = statusOf(health)
	health.Incident, health.ProgressingSince = last.Incident, last.ProgressingSince
	// The pods that are ready may all be old ones.
	switch {
	case health.Status != v1alpha1.HealthHealthy:
	case gaveUp != nil:
		health.Status = v1alpha1.HealthDegraded
		health.Reason = Clip(fmt.Sprintf("the rollout of %s %s has passed its progress deadline", gaveUp.Kind.Name, gaveUp.Name))
	case underWay && last.Incident != "":
		health.Status, health.Reason = v1alpha1.HealthDegraded, health.Reason+", but a rollout has not finished"
	}

	switch {
	case health.Status == v1alpha1.HealthUnknown || health.Status == v1alpha1.HealthHealthy && !rollingOut:
		health.ProgressingSince = nil
	case signs.Written || health.TotalReplicas > last.TotalReplicas,
		last.ProgressingSince != nil && health.ReadyReplicas > last.ReadyReplicas:
		health.ProgressingSince = new(metav1.NewTime(now).Rfc3339Copy())
	}
	if since := health.ProgressingSince; since != nil && gaveUp == nil && now.Before(since.Add(patience)) {
		deadline = since.Add(patience)
	}

	switch {
	case health.Status == v1alpha1.HealthHealthy && last.Incident != "":
		health.Incident, t.Recovery = "", true
	case (deadline.IsZero() || signs.Broken && last.Incident == "") && badness(health.Status) > badness(last.Incident):
		health.Incident, t.Incident = health.Status, true
	}
	t.from, t.to = last, health
	return health, t, deadline
}

// Settled reports whether there are pods, and all of them are ready and run the current templates.
func Settled(objects []*inventory.Object) (settled bool) {
	for _, o := range objects {
		if w := o.Workload; w != nil && w.Desired > 0 {
			if w.RollingOut || w.Ready < w.Desired {
				return false
			}
			settled = true
		}
	}
	return settled
}

// Overall sums up the health of an application's installations.
func Overall(installations []v1alpha1.InstallationStatus) (health v1alpha1.ApplicationHealth) {
	for _, in := range installations {
		health.ReadyReplicas += in.Health.ReadyReplicas
		health.TotalReplicas += in.Health.TotalReplicas
		if badness(in.Health.Incident) > badness(health.Incident) {
			health.Incident = in.Health.Incident
		}
		if since := in.Health.ProgressingSince; health.ProgressingSince == nil || health.ProgressingSince.Before(since) {
			health.ProgressingSince = since
		}
	}
	health.Status, health.Reason = statusOf(health)
	for _, in := range installations {
		if health.Status == v1alpha1.HealthHealthy && in.Health.Status == v1alpha1.HealthDegraded {
			health.Status, health.Reason = in.Health.Status, in.Health.Reason
		}
	}
	return health
}

func statusOf(h v1alpha1.ApplicationHealth) (v1alpha1.HealthStatus, string) {
	reason := fmt.Sprintf("%d of %d replicas are ready", h.ReadyReplicas, h.TotalReplicas)
	switch {
	case h.TotalReplicas == 0:
		return v1alpha1.HealthUnknown, "no replicas are desired"
	case h.ReadyReplicas == 0:
		return v1alpha1.HealthDown, reason
	case h.ReadyReplicas < h.TotalReplicas:
		return v1alpha1.HealthDegraded, reason
	default:
		return v1alpha1.HealthHealthy, reason
	}
}

func badness(status v1alpha1.HealthStatus) int {
	return slices.Index([]v1alpha1.HealthStatus{v1alpha1.HealthDegraded, v1alpha1.HealthDown}, status)
}
