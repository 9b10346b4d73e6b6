// Package fairshare decides which snapshots give way when the budget for all of them is short.
// It shares the budget among namespaces, so that a team gains nothing by having many applications.
package fairshare

import (
	"cmp"
	"maps"
	"slices"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Need says how much it would hurt to lose a snapshot.
type Need int

// The needs, from the least to the greatest.
const (
	History Need = iota
	// Latest is an installation's latest snapshot, which can be taken again.
	Latest
	// WayBack is a snapshot that retention pins.
	WayBack
	// LastWayBack is the one of those that its installation needs most. Each keeps one before any keeps two.
	LastWayBack
	// InUse is a snapshot that an unfinished rollback needs. It is never evicted or refused.
	InUse
)

func (n Need) String() string {
	return [...]string{History: "history", Latest: "latest", WayBack: "way-back", LastWayBack: "way-back", InUse: "in-use"}[n]
}

// A Snapshot is one that an application lists.
type Snapshot struct {
	*v1alpha1.SnapshotRef
	Application string
	Need        Need
}

// A Verdict is the answer to a new snapshot.
type Verdict struct {
	Admitted bool
	// Evicted lists the snapshots that make room for it.
	Evicted []Snapshot
	// Share is how many bytes a namespace may take. It is set only if the budget is short.
	Share int64
}

// Decide finds room for a new snapshot. Only namespaces that take more than their share lose any.
//
// They first give up their history. If that is not enough, the new snapshot is refused unless its own namespace is
// within its share. Otherwise two crowded namespaces would take each other's ways back in turn.
func Decide(budget int64, stored []Snapshot, incoming Snapshot) Verdict {
	c := contest{budget: budget}
	c.usage.Add(incoming.SnapshotRef)
	for _, s := range stored {
		c.usage.Add(s.SnapshotRef)
	}
	if c.fits() {
		return Verdict{Admitted: true}
	}
	c.share = c.usage.share(budget)
	c.evict(stored, History)
	if !c.fits() {
		c.share = c.usage.share(budget)
		if c.exceeds(incoming.Namespace) && incoming.Need != InUse {
			return Verdict{Share: c.share}
		}
		for need := Latest; need < InUse; need++ {
			c.evict(stored, need)
		}
	}
	return Verdict{Admitted: true, Evicted: c.evicted, Share: c.share}
}

type contest struct {
	budget, share int64
	usage         Usage
	evicted       []Snapshot
}

func (c *contest) fits() bool { return c.usage.Total <= c.budget }

func (c *contest) exceeds(namespace string) bool { return c.usage.ByNamespace[namespace] > c.share }

// evict drops snapshots of one need until everything fits, each time the oldest of the largest namespace.
func (c *contest) evict(stored []Snapshot, need Need) {
	queues := map[string][]Snapshot{}
	for _, s := range stored {
		if s.Need == need && c.exceeds(s.Namespace) {
			queues[s.Namespace] = append(queues[s.Namespace], s)
		}
	}
	for _, queue := range queues {
		slices.SortFunc(queue, byAge)
	}
	for !c.fits() && len(queues) > 0 {
		namespace := slices.MaxFunc(slices.Collect(maps.Keys(queues)), c.bySize)
		oldest := queues[namespace][0]
		c.usage.remove(oldest.SnapshotRef)
		c.evicted, queues[namespace] = append(c.evicted, oldest), queues[namespace][1:]
		if len(queues[namespace]) == 0 || !c.exceeds(namespace) {
			delete(queues, namespace)
		}
	}
}

func (c *contest) bySize(a, b string) int {
	return cmp.Or(cmp.Compare(c.usage.ByNamespace[a], c.usage.ByNamespace[b]), cmp.Compare(a, b))
}

func byAge(a, b Snapshot) int {
	return cmp.Or(a.TakenAt.Compare(b.TakenAt.Time), cmp.Compare(a.Generation, b.Generation), cmp.Compare(a.Path, b.Path))
}
