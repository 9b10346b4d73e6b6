package window

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func once(start, end string) *v1alpha1.ProtectionPlanSpec {
	return bounded(&v1alpha1.ProtectionPlanSpec{TimeMode: v1alpha1.TimeModeTimeRange}, start, end)
}

func TestATimeRangeIsOpenFromItsStartUntilItsEnd(t *testing.T) {
	schedule, err := Of(once("2026-12-24T18:00+01:00", "2027-01-04T08:00:30-05:00"))
	require.NoError(t, err)
	for at, want := range map[string]struct{ open, over bool }{
		"2026-12-24T16:59:59Z": {},
		"2026-12-24T17:00:00Z": {open: true},
		"2027-01-04T13:00:29Z": {open: true},
		"2027-01-04T13:00:30Z": {over: true},
	} {
		assert.Equal(t, want.open, schedule.Open(mustParse(t, at)), at)
		assert.Equal(t, want.over, schedule.Over(mustParse(t, at)), at)
	}
}

func TestAPermanentPlanIsAlwaysOpen(t *testing.T) {
	schedule, err := Of(&v1alpha1.ProtectionPlanSpec{TimeMode: v1alpha1.TimeModePermanent})
	require.NoError(t, err)
	for _, at := range []time.Time{time.Unix(0, 0), mustParse(t, "9998-12-31T23:59Z")} {
		assert.True(t, schedule.Open(at), at)
		assert.False(t, schedule.Over(at), at)
	}
}

func TestAMissingOrUnreadableTimeIsRefusedWithItsField(t *testing.T) {
	for cause, spec := range map[string]*v1alpha1.ProtectionPlanSpec{
		"spec.timeRange is missing":  {TimeMode: v1alpha1.TimeModeTimeRange},
		"spec.recurrence is missing": {TimeMode: v1alpha1.TimeModeRecurring},
		"spec.timeRange.startAt":     once("2026-12-24T18:00", "2027-01-04T08:00Z"),
		"spec.timeRange.endAt":       bounded(recurring("UTC", "@daily", "1h"), "2026-12-24T18:00Z", "2027-01-04"),
	} {
		_, err := Of(spec)
		assert.ErrorContains(t, err, cause)
	}
}

func TestThePeriodListsEachOfItsWindowsWhole(t *testing.T) {
	daily := func() *v1alpha1.ProtectionPlanSpec { return recurring("UTC", "0 8 * * *", "4h") }
	const from, to = "2027-02-01T10:00Z", "2027-02-03T08:00Z"
	for name, c := range map[string]struct {
		spec *v1alpha1.ProtectionPlanSpec
		want []string
	}{
		"permanent":                     {&v1alpha1.ProtectionPlanSpec{TimeMode: v1alpha1.TimeModePermanent}, []string{"permanent"}},
		"a range around it":             {once("2027-01-01T00:00Z", "2027-03-01T00:00Z"), []string{"2027-01-01T00:00Z/2027-03-01T00:00Z"}},
		"a range that ends as it opens": {once("2027-01-01T00:00Z", from), nil},
		"a range that opens as it ends": {once(to, "2027-03-01T00:00Z"), nil},
		"daily":                         {daily(), []string{"2027-02-01T08:00Z/2027-02-01T12:00Z", "2027-02-02T08:00Z/2027-02-02T12:00Z"}},
		"daily, cut at both ends":       {bounded(daily(), "2027-02-01T09:00Z", "2027-02-02T11:00Z"), []string{"2027-02-01T09:00Z/2027-02-01T12:00Z", "2027-02-02T08:00Z/2027-02-02T11:00Z"}},
		"daily, ended early":            {bounded(daily(), "2027-01-01T00:00Z", "2027-02-02T08:00Z"), []string{"2027-02-01T08:00Z/2027-02-01T12:00Z"}},
	} {
		schedule, err := Of(c.spec)
		require.NoError(t, err, name)
		var got []string
		for w := range schedule.Between(mustParse(t, from), mustParse(t, to)) {
			got = append(got, w.String())
		}
		assert.Equal(t, c.want, got, name)
	}
}
