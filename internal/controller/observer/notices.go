package observer

import (
	"context"
	"time"

	"github.com/telark/apiserver/internal/history/authorlog"
)

const (
	noticeInterval = 3 * time.Second
	// maxDelay keeps an evaluation that hangs from stopping its application's history.
	maxDelay = 2 * time.Minute
)

// noticeDelay tells discovery to keep waiting for a write's record, until stop is called. An evaluation can queue
// for long behind other plans' compilations, and a write without a record counts against the plan.
func noticeDelay(ctx context.Context, record *authorlog.Record, send func(authorlog.Record) bool) (stop func()) {
	ctx, stop = context.WithTimeout(ctx, maxDelay)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case now := <-time.After(noticeInterval):
				send(authorlog.Record{Time: record.Time, Object: record.Object, Late: now.Sub(record.Time)})
			}
		}
	}()
	return stop
}
