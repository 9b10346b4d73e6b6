package discovery

import (
	"time"
)

const (
	// quiet is how long an application must go unwritten before its changes make a generation,
	// so that one apply of several objects is one.
	quiet = 750 * time.Millisecond
	// maxBurst ends a generation all the same.
	maxBurst = 30 * time.Second
)

// A burst is a run of writes to an application that is not yet in its history.
type burst struct{ first, last time.Time }

func (b burst) ends() time.Time {
	if limit := b.first.Add(maxBurst); limit.Before(b.last.Add(quiet)) {
		return limit
	}
	return b.last.Add(quiet)
}

func (x *index) extendBurst(name string, now time.Time) {
	b, open := x.bursts[name]
	if !open {
		b.first = now
	}
	b.last = now
	x.bursts[name] = b
}

// recorded ends a burst. Any writes since make the next.
func (x *index) recorded(name string, b burst) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if current := x.bursts[name]; current == b {
		delete(x.bursts, name)
	} else {
		x.bursts[name] = burst{first: current.last, last: current.last}
	}
}
