package window

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func FuzzAScheduleThatIsAcceptedHasAWindowToCome(f *testing.F) {
	f.Add("Europe/Berlin", "0 16 * * FRI", "64h", uint32(1_800_000_000))
	f.Add("Pacific/Apia", "*/7 0-3 29 2 *", "1s", uint32(4_000_000_000))
	f.Add("UTC", "TZ=", "1h", uint32(0))
	f.Fuzz(func(t *testing.T, zone, cron, duration string, seconds uint32) {
		schedule, err := Of(recurring(zone, cron, duration))
		if err != nil {
			return
		}
		at := time.Unix(int64(seconds), 0)
		w := schedule.At(at)
		require.False(t, w.Closed(at), w)
		require.True(t, w.Permanent() || w.End.After(w.Start), w)
	})
}
