package informers

import (
	"time"
)

const (
	// quiet is how long an application must go without a write before its changes become a generation.
	// One kubectl apply of several objects is then one generation.
	quiet = 750 * time.Millisecond
	// MaxBurst is when the changes become a generation even if the writes go on.
	MaxBurst = 30 * time.Second
)

// A Burst is a run of writes to an application that is not yet in its history.
type Burst struct{ First, Last time.Time }

// Ends returns when the burst becomes a generation, unless another write extends it.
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

// Recorded ends a burst. Writes that came after it start the next one.
func (x *index) Recorded(name string, b Burst) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if current := x.bursts[name]; current == b {
		delete(x.bursts, name)
	} else {
		x.bursts[name] = Burst{First: current.Last, Last: current.Last}
	}
}
