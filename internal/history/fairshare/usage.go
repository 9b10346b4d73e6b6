package fairshare

import (
	"maps"
	"math"
	"slices"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Usage adds up the bytes that snapshots take in the store. It counts a part once, however many snapshots list it.
// The zero value is empty.
type Usage struct {
	Total       int64
	ByNamespace map[string]int64
	// listings has, by path, how many snapshots list each part.
	listings map[string]int
}

// Add counts a snapshot.
func (u *Usage) Add(ref *v1alpha1.SnapshotRef) {
	if u.ByNamespace == nil {
		u.ByNamespace, u.listings = map[string]int64{}, map[string]int{}
	}
	size := ref.Size
	for _, part := range ref.Parts {
		if u.listings[part.Path]++; u.listings[part.Path] == 1 {
			size += part.Size
		}
	}
	u.ByNamespace[ref.Namespace] += size
	u.Total += size
}

// remove undoes Add. A part is an object of one namespace, so that is where it was counted.
func (u *Usage) remove(ref *v1alpha1.SnapshotRef) {
	size := ref.Size
	for _, part := range ref.Parts {
		if u.listings[part.Path]--; u.listings[part.Path] == 0 {
			size += part.Size
		}
	}
	u.ByNamespace[ref.Namespace] -= size
	u.Total -= size
}

// share returns how much each namespace may take: an equal part of what the smaller ones leave of the budget.
func (u *Usage) share(budget int64) int64 {
	sizes := slices.Sorted(maps.Values(u.ByNamespace))
	for i, size := range sizes {
		if share := budget / int64(len(sizes)-i); size > share {
			return share
		}
		budget -= size
	}
	return math.MaxInt64 // Everything fits.
}
