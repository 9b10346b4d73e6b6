// Package window works out when a plan's windows open and close.
package window

import (
	"time"

	"github.com/telark/apiserver/internal/platform/timetext"
)

// Window includes its start and excludes its end. A zero Start or End means that it has no start or no end.
type Window struct {
	Start, End time.Time
}

// Permanent reports whether the window never closes.
func (w Window) Permanent() bool { return w.End.IsZero() }

// Opened reports whether the window has opened by t.
func (w Window) Opened(t time.Time) bool { return !t.Before(w.Start) }

// Closed reports whether the window has closed by t.
func (w Window) Closed(t time.Time) bool { return !w.Permanent() && !t.Before(w.End) }

// String gives the window in UTC, with no spaces so that it stays one column of a table.
func (w Window) String() string {
	if w.Start.IsZero() && w.Permanent() {
		return "permanent"
	}
	return short(w.Start) + "/" + short(w.End)
}

func short(t time.Time) string {
	if t.IsZero() {
		return ".."
	}
	if t.Second() == 0 {
		return t.UTC().Format(timetext.WithoutSeconds)
	}
	return t.UTC().Format(time.RFC3339)
}
