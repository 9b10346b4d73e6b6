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

// AllowedFrom returns the first time, from at on, when no plan refuses any of the writes. It follows
// windows that overlap or take over from each other. The time is zero where a permanent plan stands
// in the way, or recurring ones leave no gap within the horizon.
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

// lastToRefuse returns the window that closes last, of those in which one of the writes is refused at a time.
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
