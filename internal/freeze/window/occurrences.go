package window

import (
	"iter"
	"time"
)

// An occurrence is one firing of a recurrence.
type occurrence struct {
	start time.Time
	// clock is the wall-clock start that the cron schedule gives, stored as if it were UTC.
	clock    time.Time
	duration time.Duration
}

// at returns the window that is open at t, or else the next.
func (r *Recurrence) at(t time.Time) Window {
	// Most windows are short, so first look back only a week. Look further only if the window may have started earlier.
	w := r.firstAfter(t, t.Add(-7*day))
	if w.Start.Before(t.Add(-6 * day)) {
		w = r.firstAfter(t, t.Add(-horizon-day))
	}
	if w.Start.Before(t.Add(-horizon)) {
		w.Start = time.Time{}
	}
	return w
}

func (r *Recurrence) firstAfter(t, from time.Time) Window {
	for w := range r.windows(from, t.Add(longestWait)) {
		if !w.Closed(t) {
			return w
		}
	}
	return Window{Start: t, End: t}
}

// windows yields the merged windows that are open at some time between from and to.
// It may also yield a few just outside that range.
// The first window's start may be too late, because occurrences before from are not all merged into it.
func (r *Recurrence) windows(from, to time.Time) iter.Seq[Window] {
	return func(yield func(Window) bool) {
		var longest time.Duration
		for _, rule := range r.rules {
			longest = max(longest, rule.duration)
		}
		var (
			w        Window
			clockEnd time.Time
		)
		for o := range r.occurrences(from.Add(-longest), to) {
			// Also merge windows that touch in wall-clock time.
			// Otherwise a 25-hour day would leave a gap between two 24-hour windows.
			if o.start.After(w.End) && o.clock.After(clockEnd) {
				if !w.Start.IsZero() && !yield(w) {
					return
				}
				w = Window{Start: o.start}
			}
			w.End, clockEnd = later(w.End, o.start.Add(o.duration)), later(clockEnd, o.clock.Add(o.duration))
			if o.start.Sub(later(w.Start, from)) > 2*horizon+day {
				w.End = time.Time{}
				break
			}
		}
		if !w.Start.IsZero() {
			yield(w)
		}
	}
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// occurrences yields, in order, the occurrences of every day that overlaps the range from from to to. On days without a
// clock change it joins occurrences that touch, because a schedule can fire half a million times a year.
func (r *Recurrence) occurrences(from, to time.Time) iter.Seq[occurrence] {
	return func(yield func(occurrence) bool) {
		days := map[dayKind][]span{}
		for date := from.UTC().Truncate(day).Add(-day); date.Before(to.Add(day)); date = date.Add(day) {
			kind := r.kindOf(date)
			if _, known := days[kind]; !known {
				days[kind] = r.spansOf(kind)
			}
			for _, s := range days[kind] {
				clock := date.Add(s.opens)
				if !yield(occurrence{start: r.reaches(clock), clock: clock, duration: s.lasts}) {
					return
				}
			}
		}
	}
}

// A dayKind is a cache key. Dates with the same dayKind have the same spans.
type dayKind struct {
	// firing has a bit set for each rule that fires on the date.
	firing uint64
	steady bool
}

// A span is a window within a day. Opens is its offset from midnight.
type span struct{ opens, lasts time.Duration }

func (r *Recurrence) kindOf(date time.Time) (kind dayKind) {
	for i, rule := range r.rules {
		if rule.firesOn(date) {
			kind.firing |= 1 << i
		}
	}
	if kind.firing != 0 {
		kind.steady = r.reaches(date.Add(day)).Sub(r.reaches(date.Add(-time.Minute))) == day+time.Minute
	}
	return kind
}

func (r *Recurrence) spansOf(kind dayKind) []span {
	var spans []span
	for minute := 0; minute < 24*60 && kind.firing != 0; minute++ {
		next := span{opens: time.Duration(minute) * time.Minute}
		for i, rule := range r.rules {
			if has(kind.firing, i) && has(rule.Hour, minute/60) && has(rule.Minute, minute%60) {
				next.lasts = max(next.lasts, rule.duration)
			}
		}
		switch last := len(spans) - 1; {
		case next.lasts == 0:
		case kind.steady && last >= 0 && next.opens <= spans[last].opens+spans[last].lasts:
			spans[last].lasts = max(spans[last].lasts, next.opens+next.lasts-spans[last].opens)
		default:
			spans = append(spans, next)
		}
	}
	return spans
}

// reaches returns the first instant at which the zone's wall clock shows the given time or a later one.
// A time that a clock change repeats therefore occurs once. A time that it skips occurs at the moment of the change.
func (r *Recurrence) reaches(clock time.Time) time.Time {
	for t := clock.Add(-day).In(r.zone); ; {
		_, offset := t.Zone()
		_, changes := t.ZoneBounds()
		shown := later(t, clock.Add(-time.Duration(offset)*time.Second).In(r.zone))
		// For dates after the zone's last listed transition, ZoneBounds can return an end that is not after t.
		// That happens at the end of a leap year.
		if !changes.IsZero() && !changes.After(t) {
			changes = t.Add(day)
		}
		if changes.IsZero() || shown.Before(changes) {
			return shown
		}
		t = changes
	}
}
