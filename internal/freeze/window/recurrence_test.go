package window

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestADurationRunsFromOneSecondTo366Days(t *testing.T) {
	for _, duration := range []string{"1s", "8784h"} {
		_, err := Of(recurring("UTC", "0 0 29 2 *", duration))
		assert.NoError(t, err, duration)
	}
	for _, duration := range []string{"999ms", "8784h1s"} {
		_, err := Of(recurring("UTC", "0 0 29 2 *", duration))
		assert.ErrorContains(t, err, "spec.recurrence.windows[0].duration", duration)
	}
}

func TestADurationIsElapsedTimeAcrossAClockChange(t *testing.T) {
	schedule, err := Of(recurring("Europe/Berlin", "0 16 * * FRI", "64h"))
	require.NoError(t, err)
	// On other weekends the window closes at 08:00 local time.
	for at, want := range map[string]Window{
		"2027-03-26T00:00Z": {mustParse(t, "2027-03-26T16:00+01:00"), mustParse(t, "2027-03-29T09:00+02:00")},
		"2027-10-29T00:00Z": {mustParse(t, "2027-10-29T16:00+02:00"), mustParse(t, "2027-11-01T07:00+01:00")},
	} {
		assert.Equal(t, want.String(), schedule.At(mustParse(t, at)).String())
	}
}

func TestAllTheErrorsOfARecurrenceAreListedAtOnce(t *testing.T) {
	spec := recurring("Mars/Olympus", "@daily", "1h", "every day", "1h", "@daily", "long")
	_, errs := ParseRecurrence(field.NewPath("recurrence"), spec.Recurrence)
	var fields []string
	for _, err := range errs {
		fields = append(fields, err.Field)
	}
	assert.ElementsMatch(t, []string{"recurrence.timeZone", "recurrence.windows[1].cron", "recurrence.windows[2].duration"}, fields)
}
