package window

import (
	"iter"
	"time"
)

// An occurrence is one firing of a recurrence.
type occurrence struct {
	start time.Time
	// clock is the start as the schedule gives it, written as a time in UTC.
	clock    time.Time
	duration time.Duration
}

// at returns the window that is open at t, or else the next.
func (r *Recurrence) at(t time.Time) Window {
	// Most windows are short, so the look back is short unless the window reaches as far.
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

// windows yields the merged windows that are open at some time between from and to, and maybe a few
// beside. The first may lack what merged into it before from.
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
			// Windows that touch on the clock merge too, or a day of 25 hours would part two of 24.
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

// occurrences yields, in order, those of every day that has a part between from and to.
// Where the clocks do not change, it joins those that touch: a year has half a million minutes.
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

// A dayKind is all that sets one date's windows apart.
type dayKind struct {
	// firing has a bit for each rule.
	firing uint64
	steady bool
}

// A span opens some time after midnight.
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

// reaches returns when the zone's clocks first show a time or a later one. So a time that they repeat
// comes once, and one that they skip comes as they jump.
func (r *Recurrence) reaches(clock time.Time) time.Time {
	for t := clock.Add(-day).In(r.zone); ; {
		_, offset := t.Zone()
		_, changes := t.ZoneBounds()
		shown := later(t, clock.Add(-time.Duration(offset)*time.Second).In(r.zone))
		// Beyond the zone's table, Go can end a leap year's last period before it begins.
		if !changes.IsZero() && !changes.After(t) {
			changes = t.Add(day)
		}
		if changes.IsZero() || shown.Before(changes) {
			return shown
		}
		t = changes
	}
}
