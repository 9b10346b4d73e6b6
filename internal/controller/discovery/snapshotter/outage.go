package snapshotter

import "sync"

// During an outage only one application at a time tries the store. The others get the last failure at once, so
// that timeouts do not delay their history.
type outage struct {
	mu      sync.Mutex
	failure error
	probing bool
}

// An attempt is one application's try at the store.
type attempt struct {
	outage         *outage
	urgent, probes bool
}

// begin never refuses an urgent attempt.
func (o *outage) begin(urgent bool) (attempt, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.failure == nil || urgent:
		return attempt{outage: o, urgent: urgent}, nil
	case o.probing:
		return attempt{}, o.failure
	}
	o.probing = true
	return attempt{outage: o, probes: true}, nil
}

// note records the store's latest answer.
func (o *outage) note(err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.failure = err
}

// stillWorthwhile returns the failure of an outage that began while the attempt was waiting.
func (a attempt) stillWorthwhile() error {
	a.outage.mu.Lock()
	defer a.outage.mu.Unlock()
	if a.urgent || a.probes {
		return nil
	}
	return a.outage.failure
}

func (a attempt) end() {
	a.outage.mu.Lock()
	defer a.outage.mu.Unlock()
	if a.probes {
		a.outage.probing = false
	}
}
