package timetext

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTimesNeedAZoneButNoSeconds(t *testing.T) {
	want := time.Date(2026, 12, 24, 17, 0, 0, 0, time.UTC)
	for _, text := range []string{"2026-12-24T17:00:00Z", "2026-12-24T17:00Z", "2026-12-24 17:00Z", "2026-12-24T18:00+01:00", "2026-12-24T11:30:00.000-05:30"} {
		got, err := ParseTime(text)
		require.NoError(t, err, text)
		assert.True(t, want.Equal(got), text)
	}
	for text, cause := range map[string]string{
		"2026-12-24T17:00:00":    "has no time zone",
		"2026-12-24":             "no time of day",
		"2026-02-30T17:00Z":      "day out of range",
		"2026-12-24T25:00Z":      "hour out of range",
		"2026-12-24T17:00+99:00": "not a real time",
		"24/12/2026 17:00":       "must be a time such as",
		"0001-01-01T00:00Z":      "years 1970",
		"":                       "must be a time such as",
	} {
		_, err := ParseTime(text)
		assert.ErrorContains(t, err, cause, text)
	}
}

func FuzzATimeThatIsAcceptedFitsAStatus(f *testing.F) {
	for _, seed := range []string{"2026-12-24T18:00+01:00", "2026-12-24 17:00:00.5Z", "9998-12-31T23:59-23:59", "2026-02-30T00:00Z"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		parsed, err := ParseTime(text)
		if err != nil {
			return
		}
		stored, err := time.Parse(time.RFC3339Nano, parsed.UTC().Format(time.RFC3339Nano))
		require.NoError(t, err)
		require.True(t, stored.Equal(parsed))
	})
}
