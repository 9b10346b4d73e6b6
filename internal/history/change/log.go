package change

import (
	"math"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/platform/safetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// These limits keep an entry small.
const (
	maxChanges = 40
	maxNames   = 20
	maxText    = 256
)

// Append makes the entry the application's next generation, and returns it as it is stored. Trim must follow.
func Append(status *v1alpha1.ApplicationStatus, entry v1alpha1.ChangeLogEntry, now time.Time) v1alpha1.ChangeLogEntry {
	history := &status.History
	history.Generation++
	entry.Generation, entry.DetectedAt = history.Generation, metav1.NewTime(now).Rfc3339Copy()
	if !healthOnly(entry) {
		history.HasDrift = len(entry.ContradictsPlans) > 0 || driftBeside(status, entry.Installation())
		history.LastModifiedBy, history.LastModifiedAt = Clip(entry.ChangedBy), &entry.DetectedAt
	}
	history.ChangeLog = append(history.ChangeLog, clipped(entry))
	tally(&status.Metrics.Derived, entry)
	return history.ChangeLog[len(history.ChangeLog)-1]
}

// driftBeside reports whether a plan forbade the latest change to any other installation.
func driftBeside(status *v1alpha1.ApplicationStatus, changed v1alpha1.Installation) bool {
	return slices.ContainsFunc(status.History.ChangeLog, func(entry v1alpha1.ChangeLogEntry) bool {
		if len(entry.ContradictsPlans) == 0 || entry.Installation() == changed {
			return false
		}
		in := status.InstallationNamed(entry.Installation())
		return in != nil && in.Generation == entry.Generation
	})
}

func healthOnly(entry v1alpha1.ChangeLogEntry) bool {
	return (entry.IsIncident || entry.IsRecovery) && len(entry.Changes) == 1
}

func clipped(entry v1alpha1.ChangeLogEntry) v1alpha1.ChangeLogEntry {
	kept := min(len(entry.Changes), maxChanges)
	entry.OmittedChanges, entry.Changes = int32(len(entry.Changes)-kept), slices.Clone(entry.Changes[:kept])
	entry.ContradictsPlans = entry.ContradictsPlans[:min(len(entry.ContradictsPlans), maxNames)]
	entry.Passes = entry.Passes[:min(len(entry.Passes), maxNames)]
	entry.ForbiddenWrites = slices.Clone(entry.ForbiddenWrites[:min(len(entry.ForbiddenWrites), maxNames)])
	for i, w := range entry.ForbiddenWrites {
		entry.ForbiddenWrites[i].User = Clip(w.User)
	}
	entry.AlsoChangedBy = slices.Clone(entry.AlsoChangedBy[:min(len(entry.AlsoChangedBy), maxNames)])
	for i, name := range entry.AlsoChangedBy {
		entry.AlsoChangedBy[i] = Clip(name)
	}
	entry.Summary, entry.ChangedBy, entry.Revision = Clip(entry.Summary), Clip(entry.ChangedBy), Clip(entry.Revision)
	for i := range entry.Changes {
		c := &entry.Changes[i]
		for _, text := range []*string{&c.Field, &c.Description, &c.OldValue, &c.NewValue, &c.ChangedBy} {
			*text = Clip(*text)
		}
	}
	return entry
}

// Account returns an entry's summary, followed by its diagnosis if it has one.
func Account(entry v1alpha1.ChangeLogEntry) string {
	if entry.Diagnosis == "" {
		return entry.Summary
	}
	return strings.TrimSuffix(entry.Summary, ".") + ". " + entry.Diagnosis
}

// Clip truncates text to the maximum length of a text in the status.
func Clip(text string) string { return safetext.Clip(text, maxText) }

func tally(m *v1alpha1.ChangeMetrics, entry v1alpha1.ChangeLogEntry) {
	if m.FirstChangeDetectedAt == nil {
		m.FirstChangeDetectedAt = &entry.DetectedAt
	}
	m.LastChangeDetectedAt = &entry.DetectedAt
	m.TotalChanges++
	if entry.IsIncident {
		m.TotalIncidents++
	}
	if entry.IsRecovery {
		m.TotalRecoveries++
	}
	m.ChangesByClass = increment(m.ChangesByClass, string(entry.ChangeClass))
	m.ChangesBySeverity = increment(m.ChangesBySeverity, string(entry.Severity))

	days := max(1, entry.DetectedAt.Sub(m.FirstChangeDetectedAt.Time).Hours()/24)
	m.ChangeVelocityPerDay = math.Round(100*float64(m.TotalChanges)/days) / 100
}

func increment(counts map[string]int64, key string) map[string]int64 {
	if counts == nil {
		counts = map[string]int64{}
	}
	counts[key]++
	return counts
}
