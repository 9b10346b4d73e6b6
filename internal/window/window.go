// Package window works out when a plan holds.
package window

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Window includes its start and excludes its end. The zero Window is permanent.
type Window struct {
	Start, End time.Time
}

// Of returns the window of a plan.
func Of(spec *v1alpha1.ProtectionPlanSpec) (Window, error) {
	if spec.TimeMode == v1alpha1.TimeModePermanent {
		return Window{}, nil
	}
	if spec.TimeRange == nil {
		return Window{}, errors.New("spec.timeRange is missing")
	}
	start, err := ParseTime(spec.TimeRange.StartAt)
	if err != nil {
		return Window{}, fmt.Errorf("spec.timeRange.startAt %w", err)
	}
	end, err := ParseTime(spec.TimeRange.EndAt)
	if err != nil {
		return Window{}, fmt.Errorf("spec.timeRange.endAt %w", err)
	}
	return Window{Start: start, End: end}, nil
}

// Permanent reports whether the window never closes.
func (w Window) Permanent() bool { return w.End.IsZero() }

// Opened reports whether the window has opened by t.
func (w Window) Opened(t time.Time) bool { return !t.Before(w.Start) }

// Closed reports whether the window has closed by t.
func (w Window) Closed(t time.Time) bool { return !w.Permanent() && !t.Before(w.End) }

// String gives the window in UTC, with no spaces so that it stays one column of a table.
func (w Window) String() string {
	if w.Permanent() {
		return "permanent"
	}
	return short(w.Start) + "/" + short(w.End)
}

func short(t time.Time) string {
	if t.Second() == 0 {
		return t.UTC().Format(withoutSeconds)
	}
	return t.UTC().Format(time.RFC3339)
}

const withoutSeconds = "2006-01-02T15:04Z07:00"

var timeShape = regexp.MustCompile(`^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$`)

// ParseTime reads a time as a plan gives it: RFC 3339, with optional seconds and T or a space.
// Its errors continue a sentence that starts with the field's name.
func ParseTime(text string) (time.Time, error) {
	const example = "such as 2026-12-24T18:00:00Z or 2026-12-24T18:00+01:00"
	parts := timeShape.FindStringSubmatch(text)
	if parts == nil {
		return time.Time{}, errors.New("must be a time " + example)
	}
	clock, seconds, zone := parts[1], parts[2], parts[3]
	if clock == "" {
		return time.Time{}, errors.New("has no time of day and no time zone; write a time " + example)
	}
	if zone == "" {
		return time.Time{}, errors.New("has no time zone; end it with Z or an offset, " + example)
	}
	layout := time.RFC3339
	if seconds == "" {
		layout = withoutSeconds
	}
	t, err := time.Parse(layout, strings.Replace(text, " ", "T", 1))
	if parseErr, ok := errors.AsType[*time.ParseError](err); ok {
		return time.Time{}, errors.New("is not a real time" + parseErr.Message)
	}
	// Outside these years an offset can carry a time beyond what a status can hold.
	if t.Year() < 1970 || t.Year() > 9998 {
		return time.Time{}, errors.New("must be in the years 1970 to 9998")
	}
	return t, err
}
