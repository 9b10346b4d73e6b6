package wake

import (
	"sync"

	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/gitops/marks"
)

// maxRequests limits the reconciles that are requested for one refusal. One is not always enough, because a sync
// that was under way reports its refusal later. Without a limit, a status that keeps an old message would loop.
const maxRequests = 5

// refusals tracks the sources whose status quotes a refusal, and what has been requested of each.
type refusals struct {
	mu       sync.Mutex
	byPolicy map[string]map[marks.Source]*refused
}

type refused struct {
	status   gitopsclient.Status
	requests int
	// answered is the attempt for which the last reconcile was requested.
	answered string
}

func newRefusals() *refusals {
	return &refusals{byPolicy: map[string]map[marks.Source]*refused{}}
}

func (r *refusals) note(change gitopsclient.Change) {
	r.mu.Lock()
	defer r.mu.Unlock()
	before, after := change.Before, change.After
	if before.Policy != after.Policy {
		delete(r.byPolicy[before.Policy], before.Source)
		if len(r.byPolicy[before.Policy]) == 0 {
			delete(r.byPolicy, before.Policy)
		}
	}
	if after.Policy == "" {
		return
	}
	if r.byPolicy[after.Policy] == nil {
		r.byPolicy[after.Policy] = map[marks.Source]*refused{}
	}
	if known := r.byPolicy[after.Policy][after.Source]; known != nil {
		known.status = after
	} else {
		r.byPolicy[after.Policy][after.Source] = &refused{status: after}
	}
}

// due returns the sources that a policy refused, and that have made an attempt since the last request.
func (r *refusals) due(policy string) []gitopsclient.Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	var due []gitopsclient.Status
	for _, source := range r.byPolicy[policy] {
		if source.requests == 0 || source.requests < maxRequests && source.answered != source.status.Attempt {
			due = append(due, source.status)
		}
	}
	return due
}

func (r *refusals) requested(status gitopsclient.Status) { r.count(status, 1) }

// giveUp stops all requests for a source until another policy refuses it.
func (r *refusals) giveUp(status gitopsclient.Status) { r.count(status, maxRequests) }

func (r *refusals) count(status gitopsclient.Status, requests int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if source := r.byPolicy[status.Policy][status.Source]; source != nil {
		source.requests, source.answered = source.requests+requests, status.Attempt
	}
}

// reset forgets the requests for a policy that exists. A reactivated plan brings a policy back under the same name.
func (r *refusals) reset(policy string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, source := range r.byPolicy[policy] {
		source.requests = 0
	}
}
