package snapshotter

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/telark/apiserver/internal/history/fairshare"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	settleTimeout = 3 * time.Second
	// doubtLasts is how long a write that got no clear answer may still land. kube-apiserver gives up after a minute.
	doubtLasts = 2 * time.Minute
)

// Settle ends a reconciliation that read before and wrote after, or failed to with writeErr. If it did not write,
// after is before. Settle deletes the snapshots that are no longer listed, and leaves their parts to the collector.
func (s *Snapshotter) Settle(ctx context.Context, before, after *v1alpha1.Application, writeErr error) {
	if writeErr != nil {
		after = before
	}
	unlisted := s.release(before, after, mayHaveLanded(writeErr))
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	for _, path := range unlisted {
		s.delete(ctx, path)
	}
}

func mayHaveLanded(err error) bool {
	status, answered := errors.AsType[*apierrors.StatusError](err)
	return err != nil && (!answered || status.Status().Code >= http.StatusInternalServerError)
}

// release updates the books, and returns the snapshots that can be deleted at once.
func (s *Snapshotter) release(before, after *v1alpha1.Application, inDoubt bool) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.books.observe(after)
	a := s.books.of(after.Name)
	snapshots, parts := sets.New(a.written...), sets.New(a.reserved...)
	a.planned, a.reserved, a.written = nil, nil, nil
	if inDoubt {
		s.discard(snapshots.Union(parts), doubtLasts)
		return nil
	}
	maps.DeleteFunc(a.evictions, func(path string, _ Eviction) bool {
		return !slices.ContainsFunc(a.listed, func(listing fairshare.Snapshot) bool { return listing.Path == path })
	})
	for _, ref := range before.Status.Snapshots {
		snapshots.Insert(ref.Path)
		parts.Insert(partPaths(ref)...)
	}
	for _, ref := range after.Status.Snapshots {
		snapshots.Delete(ref.Path)
		parts.Delete(partPaths(ref)...)
	}
	// Of the applications that drop a part, only the last one troubles the collector.
	if len(parts) > 0 && !s.books.outdated() {
		parts = parts.Difference(s.books.inUse())
	}
	s.discard(parts, 0)
	return snapshots.UnsortedList()
}
