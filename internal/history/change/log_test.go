package change

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func entryOf(class v1alpha1.ChangeClass, changes int) v1alpha1.ChangeLogEntry {
	return v1alpha1.ChangeLogEntry{
		ChangeClass: class, Severity: medium, Fingerprint: string(class), Changes: make([]v1alpha1.FieldChange, changes),
		IsIncident: class == v1alpha1.ClassIncident, IsRecovery: class == v1alpha1.ClassRecovery,
	}
}

func record(status *v1alpha1.ApplicationStatus, entry v1alpha1.ChangeLogEntry, now time.Time) {
	Append(status, entry, now)
	Trim(status)
}

func TestTheHistoryKeepsTheLatestFiftyGenerations(t *testing.T) {
	var status v1alpha1.ApplicationStatus
	for range 60 {
		record(&status, entryOf(v1alpha1.ClassDeployment, 1), start)
	}
	assert.EqualValues(t, 60, status.History.Generation)
	require.Len(t, status.History.ChangeLog, 50)
	for i, entry := range status.History.ChangeLog {
		assert.EqualValues(t, 11+i, entry.Generation)
	}
}

func TestScalingIsDroppedFirstOnlyWhenItFillsHalfTheHistory(t *testing.T) {
	for name, c := range map[string]struct{ scalings, changes, oldest int }{
		"less than half":             {24, 1, 2},
		"more than half":             {26, 1, 1},
		"scaling with other changes": {26, 2, 2},
	} {
		var status v1alpha1.ApplicationStatus
		for range 51 - c.scalings {
			record(&status, entryOf(v1alpha1.ClassDeployment, 1), start)
		}
		for range c.scalings {
			record(&status, entryOf(v1alpha1.ClassScaling, c.changes), start)
		}
		assert.EqualValues(t, c.oldest, status.History.ChangeLog[0].Generation, name)
	}
}

func TestDriftLastsUntilTheNextWrite(t *testing.T) {
	var status v1alpha1.ApplicationStatus
	forbidden := entryOf(v1alpha1.ClassDeployment, 1)
	forbidden.ContradictsPlans = []string{"holiday"}
	record(&status, forbidden, start)
	record(&status, entryOf(v1alpha1.ClassIncident, 1), start)
	assert.True(t, status.History.HasDrift)

	record(&status, entryOf(v1alpha1.ClassDeployment, 1), start)
	assert.False(t, status.History.HasDrift)
}

func TestAChangeElsewhereHidesNoDrift(t *testing.T) {
	status := v1alpha1.ApplicationStatus{Installations: []v1alpha1.InstallationStatus{{Installation: v1alpha1.Installation{Namespace: "production"}, Generation: 1}}}
	record(&status, v1alpha1.ChangeLogEntry{Namespace: "production", ContradictsPlans: []string{"holiday"}}, start)
	record(&status, v1alpha1.ChangeLogEntry{Namespace: "staging"}, start)
	assert.True(t, status.History.HasDrift)
	record(&status, v1alpha1.ChangeLogEntry{Namespace: "production"}, start)
	assert.False(t, status.History.HasDrift)
}

func TestAnEntryIsCutToItsLimits(t *testing.T) {
	entry := entryOf(v1alpha1.ClassConfig, 43)
	entry.Changes[0].NewValue = strings.Repeat("x", 257)
	for i := range 21 {
		entry.AlsoChangedBy, entry.ContradictsPlans = append(entry.AlsoChangedBy, fmt.Sprint("user-", i)), append(entry.ContradictsPlans, fmt.Sprint("plan-", i))
	}
	var status v1alpha1.ApplicationStatus
	record(&status, entry, start)

	stored := status.History.ChangeLog[0]
	assert.Len(t, stored.Changes, 40)
	assert.EqualValues(t, 3, stored.OmittedChanges)
	assert.Len(t, stored.AlsoChangedBy, 20)
	assert.Len(t, stored.ContradictsPlans, 20)
	assert.Len(t, stored.Changes[0].NewValue, 256)
}

func TestTextIsCutAt256BytesAndNeverInsideACharacter(t *testing.T) {
	fits := strings.Repeat("x", 256)
	assert.Equal(t, fits, Clip(fits))
	for shift := range 4 {
		text := fits[:shift] + strings.Repeat("😀", 100)
		cut := Clip(text)
		assert.InDelta(t, 254, len(cut), 2)
		assert.True(t, utf8.ValidString(cut), cut)
		assert.True(t, strings.HasPrefix(text, strings.TrimSuffix(cut, "...")), cut)
	}
}

func TestTheMetricsCountEveryEntry(t *testing.T) {
	var status v1alpha1.ApplicationStatus
	for i, class := range []v1alpha1.ChangeClass{"deployment", "incident", "recovery", "deployment", "incident"} {
		record(&status, entryOf(class, 1), start.Add(time.Duration(i)*12*time.Hour))
	}
	m := status.Metrics.Derived
	assert.EqualValues(t, 5, m.TotalChanges)
	assert.EqualValues(t, 2, m.TotalIncidents)
	assert.EqualValues(t, 1, m.TotalRecoveries)
	assert.EqualValues(t, 3, m.UniqueFingerprints)
	assert.Equal(t, map[string]int64{"deployment": 2, "incident": 2, "recovery": 1}, m.ChangesByClass)
	assert.Equal(t, map[string]int64{"medium": 5}, m.ChangesBySeverity)
	assert.InDelta(t, 2.5, m.ChangeVelocityPerDay, 0, "five changes in two days")
}

func TestHoursOfFlappingKeepTheLogCappedAndTheCauseInIt(t *testing.T) {
	var status v1alpha1.ApplicationStatus
	now := start
	record(&status, v1alpha1.ChangeLogEntry{ChangeClass: v1alpha1.ClassDeployment, ChangedBy: "dan"}, now)
	for i := range 1000 {
		o := &inventory.Object{Workload: &inventory.Workload{Desired: 1, Ready: int32(1 - i%2)}}
		var transition Transition
		if status.Health, transition, _ = Assess(status.Health, []*inventory.Object{o}, Signs{}, now); transition.Happened() {
			record(&status, Classify(nil, 1, transition), now)
		}
		now = now.Add(30 * time.Second)
	}
	assert.Len(t, status.History.ChangeLog, maxEntries)
	assert.Equal(t, v1alpha1.ClassDeployment, status.History.ChangeLog[0].ChangeClass)
	assert.Equal(t, "dan", status.History.LastModifiedBy)
	assert.EqualValues(t, 500, status.Metrics.Derived.TotalIncidents)
}

func TestHugeEntriesKeepTheLogCapped(t *testing.T) {
	var status v1alpha1.ApplicationStatus
	text := strings.Repeat("é", 5000)
	for range 20 {
		changes := slices.Repeat([]v1alpha1.FieldChange{{Field: text, Description: text, OldValue: text, NewValue: text}}, 500)
		record(&status, v1alpha1.ChangeLogEntry{Summary: text, Changes: changes}, start)
	}
	assert.LessOrEqual(t, encodedSize(t, status.History.ChangeLog), maxLogBytes+len("]"))
	assert.EqualValues(t, 500-maxChanges, status.History.ChangeLog[0].OmittedChanges)
}

func TestALongUserNameIsCutWhereverItIsStored(t *testing.T) {
	var status v1alpha1.ApplicationStatus
	long := strings.Repeat("x", 1000)
	record(&status, v1alpha1.ChangeLogEntry{ChangedBy: long, AlsoChangedBy: []string{long}}, time.Now())
	entry := status.History.ChangeLog[0]
	assert.Equal(t, []int{256, 256, 256}, []int{len(entry.ChangedBy), len(entry.AlsoChangedBy[0]), len(status.History.LastModifiedBy)})
}
