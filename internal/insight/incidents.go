package insight

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/insight/trouble"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// listingRetry is how soon to look again while the pods are not listed yet.
	listingRetry = 2 * time.Second
	// lateEntry is how long after a failure the entry of its cause can still reach another application's history.
	lateEntry = 5 * time.Second
)

// A failure is what is wrong with one workload.
type failure struct {
	trouble.Trouble
	workload workload
	// missing is what a pod needs and does not find.
	missing inventory.Source
}

func (s *site) findIncidents() {
	troubles, known := s.cluster.Troubles(s.name.Namespace)
	if !known && (s.status.Health.Status != v1alpha1.HealthHealthy || slices.ContainsFunc(s.app.Status.Insights.Findings, Failing)) {
		s.keep(Failing)
		s.wakeAt(s.now.Add(listingRetry))
		return
	}
	for _, w := range s.workloads {
		if f, failing := s.failureOf(w, troubles); failing {
			s.reportFailure(f)
		}
	}
}

func (s *site) failureOf(w workload, troubles []trouble.Trouble) (failure, bool) {
	var failures []failure
	for _, t := range troubles {
		if t.Concerns(w.Local()) && s.counts(t) {
			if f, confirmed := s.confirm(failure{Trouble: t, workload: w}); confirmed {
				failures = append(failures, f)
			}
		}
	}
	if len(failures) == 0 {
		return s.failureWithoutPods(w)
	}
	// The newest pod runs the latest template. The order must not depend on which pod has just restarted.
	f := slices.MinFunc(failures, func(a, b failure) int {
		return cmp.Or(rank(a.Symptom)-rank(b.Symptom), b.Created.Compare(a.Created), cmp.Compare(a.Pod, b.Pod), cmp.Compare(a.Container, b.Container))
	})
	if f.MayBeKilled {
		if probe := s.cluster.FailedProbe(f.Trouble); probe != "" {
			f.Symptom, f.Message = trouble.ProbeFailing, "the container "+f.Container+" fails its "+probe+" probe, and is restarted"
		}
	}
	return f, true
}

func rank(symptom string) int {
	return slices.IndexFunc(incidents, func(r rule) bool { return r.id == symptom })
}

// counts gives a pod time to start, unless the installation is known to be failing.
func (s *site) counts(t trouble.Trouble) bool {
	s.wakeAt(t.From)
	s.wakeAt(t.Until)
	return (!s.now.Before(t.From) || s.status.Health.Incident != "") && (t.Until.IsZero() || s.now.Before(t.Until))
}

// confirm looks up what a pod that has not started reads. Only an Event would say which volume it waits for.
func (s *site) confirm(f failure) (failure, bool) {
	if missing := s.missing(f.Sources); len(missing) > 0 {
		f.missing, f.Message = missing[0], "its pods cannot start, because "+describeMissing(missing[0])
	}
	return f, f.Message != ""
}

func (s *site) failureWithoutPods(w workload) (failure, bool) {
	f, state, incident := failure{workload: w}, w.Workload, s.status.Health.Incident != ""
	switch f.Symptom = rolloutStuck; {
	case state.Desired == 0:
	case state.Refusal != "" && (state.RollingOut || state.Ready < state.Desired):
		f.Message = "its pods cannot be created, because " + state.Refusal
	case state.RollingOut && (state.GaveUp || incident && !state.Waits && s.overdue(state.Patience)):
		f.Message = "its rollout makes no progress"
	case incident && state.Ready < state.Desired && !state.RollingOut:
		f.Symptom, f.Message = unavailable, "pods are not ready, and show no reason for it"
	}
	return f, f.Message != ""
}

// overdue tells a rollout that is stuck from one that is mending the incident.
func (s *site) overdue(patience time.Duration) bool {
	since := s.status.Health.ProgressingSince
	return since == nil || !s.now.Before(since.Add(patience))
}

func (s *site) reportFailure(f failure) {
	state, severity := f.workload.Workload, v1alpha1.InsightWarning
	if s.status.Health.Incident != "" || state.Desired > 0 && state.Ready == 0 {
		severity = v1alpha1.InsightCritical
	}
	var evidence []string
	if f.Pod != "" {
		evidence = append(evidence, "pod "+f.Pod+": "+f.Evidence)
	}
	if state.Desired > 0 && state.Ready >= state.Desired && state.RollingOut {
		evidence = append(evidence, "the earlier pods are still ready")
	} else if state.Desired > 0 {
		evidence = append(evidence, fmt.Sprintf("%d of %d replicas are ready", min(state.Ready, state.Desired), state.Desired))
	}
	finding := reporter{s, f.Symptom}.report(f.workload.Object, severity, f.Message, evidence...)
	finding.Category, finding.Pod, finding.Container = v1alpha1.InsightIncident, f.Pod, f.Container

	// What people change once it is failing is an attempt to mend it. So the cause stays for as long as the message does.
	last := s.earlier(finding.ID)
	if last != nil && last.Message == finding.Message && (last.Cause != nil || s.now.After(last.Since.Add(2*lateEntry))) {
		finding.Cause = last.Cause
		return
	}
	if finding.Cause = s.causeOf(f); finding.Cause == nil && last != nil {
		finding.Cause = last.Cause
	} else if finding.Cause == nil {
		s.wakeAt(s.now.Add(lateEntry))
	}
}

// CannotStart reports whether an installation's findings have a critical failure that neither a new node nor a slow start explains.
func CannotStart(app *v1alpha1.Application, in v1alpha1.Installation) bool {
	return slices.ContainsFunc(app.Status.Insights.Findings, func(f v1alpha1.Finding) bool {
		return Failing(f) && f.Installation == in && f.Severity == v1alpha1.InsightCritical &&
			slices.Contains([]string{trouble.OutOfMemory, trouble.ImagePull, trouble.MissingConfig, trouble.CrashLoop}, f.Rule)
	})
}

// Diagnosis says what is failing in an application, and what most likely caused it.
func Diagnosis(application string, f v1alpha1.Finding) string {
	return strings.TrimSuffix(f.Message, ".") + ". " + describeCause(application, f.Cause)
}

func describeCause(application string, c *v1alpha1.Cause) string {
	if c == nil {
		return "No recorded change fits."
	}
	text := fmt.Sprintf("Likely cause: generation %d", c.Generation)
	if c.Application != application {
		text += " of " + c.Application
	}
	if text += ", by " + c.ChangedBy; c.Revision != "" {
		text += " at revision " + c.Revision
	}
	return text + " (" + c.Description + ")."
}

// DiagnosisOf returns that of an installation's most urgent incident, or "".
func DiagnosisOf(app *v1alpha1.Application, in v1alpha1.Installation) string {
	var worst *v1alpha1.Finding
	for i, f := range app.Status.Insights.Findings {
		if Failing(f) && f.Installation == in && (worst == nil || explainsMore(f, *worst)) {
			worst = &app.Status.Insights.Findings[i]
		}
	}
	if worst == nil {
		return ""
	}
	return Diagnosis(app.Name, *worst)
}

// explainsMore prefers a failure that a change has caused. The others often follow from it.
func explainsMore(a, b v1alpha1.Finding) bool {
	if (a.Cause == nil) != (b.Cause == nil) {
		return a.Cause != nil
	}
	return rank(a.Rule) < rank(b.Rule)
}
