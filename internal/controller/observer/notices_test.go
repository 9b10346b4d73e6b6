package observer

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/history/authorlog"
)

func TestASlowEvaluationGivesNoticeUntilItEnds(t *testing.T) {
	for takes, want := range map[time.Duration]time.Duration{time.Second: 0, 16 * time.Second: 15 * time.Second, time.Hour: maxDelay} {
		synctest.Test(t, func(t *testing.T) {
			write := authorlog.Record{Time: time.Now(), User: "erin", Object: "shop/Deployment/web", Signature: "c"}
			notices := make(chan authorlog.Record, 10_000)
			stop := noticeDelay(t.Context(), &write, func(notice authorlog.Record) bool {
				notices <- notice
				return true
			})
			time.Sleep(takes)
			stop()
			time.Sleep(time.Minute)

			var latest time.Duration
			for range len(notices) {
				notice := <-notices
				latest = notice.Late
				assert.Equal(t, authorlog.Record{Time: write.Time, Object: write.Object, Late: latest}, notice, "a notice names no author")
			}
			assert.LessOrEqual(t, latest, want, takes)
			assert.GreaterOrEqual(t, latest, want-noticeInterval, takes)
		})
	}
}
