package forecast

import (
	"context"
	"time"

	"k8s.io/apiserver/pkg/admission"

	"github.com/telark/apiserver/internal/freeze/window"
)

// How far AllowedFrom looks ahead.
const (
	horizon    = 366 * 24 * time.Hour
	maxWindows = 2000
)

// AllowedFrom returns the first time, at or after at, when no plan refuses any of the writes.
// It skips over windows that overlap or follow each other without a gap.
// It returns the zero time if a permanent plan refuses a write, or if recurring plans leave no gap within the horizon.
func (f *Forecast) AllowedFrom(ctx context.Context, writes []Write, at time.Time) (time.Time, error) {
	attributes := make([]admission.Attributes, len(writes))
	for i, write := range writes {
		attributes[i] = write.attributes(f.user)
	}
	for limit, followed := at.Add(horizon), 0; ; followed++ {
		last, refused, err := f.lastToRefuse(ctx, attributes, at)
		switch {
		case err != nil || refused && (last.Permanent() || at.After(limit) || followed == maxWindows):
			return time.Time{}, err
		case !refused:
			return at.UTC(), nil
		}
		at = last.End
	}
}

// lastToRefuse looks at the windows that refuse one of the writes at the given time, and returns the
// one that closes last.
func (f *Forecast) lastToRefuse(ctx context.Context, writes []admission.Attributes, at time.Time) (last window.Window, refused bool, _ error) {
	for _, o := range f.openAt(at) {
		for i := 0; i < len(writes) && o.effect == Refused; i++ {
			rules, err := o.brokenBy(ctx, writes[i])
			if err != nil {
				return last, false, err
			}
			if len(rules) > 0 && (!refused || !last.Permanent() && !o.window.Closed(last.End)) {
				last, refused = o.window, true
			}
		}
	}
	return last, refused, nil
}
