package informers

import (
	"time"
)

const (
	// quiet is how long an application must go unwritten before its changes make a generation,
	// so that one apply of several objects is one.
	quiet = 750 * time.Millisecond
	// MaxBurst ends a generation all the same.
	MaxBurst = 30 * time.Second
)

// A Burst is a run of writes to an application that is not yet in its history.
type Burst struct{ First, Last time.Time }

func (b Burst) Ends() time.Time {
	if limit := b.First.Add(MaxBurst); limit.Before(b.Last.Add(quiet)) {
		return limit
	}
	return b.Last.Add(quiet)
}

func (x *index) extendBurst(name string, now time.Time) {
	b, open := x.bursts[name]
	if !open {
		b.First = now
	}
	b.Last = now
	x.bursts[name] = b
}

// Recorded ends a burst. Any writes since make the next.
func (x *index) Recorded(name string, b Burst) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if current := x.bursts[name]; current == b {
		delete(x.bursts, name)
	} else {
		x.bursts[name] = Burst{First: current.Last, Last: current.Last}
	}
}
