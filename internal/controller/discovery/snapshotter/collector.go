package snapshotter

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// collectDelay gathers garbage into batches, since each batch costs a live list of the applications.
	collectDelay  = 2 * time.Second
	deleteTimeout = 30 * time.Second
)

// Start sweeps the store and collects garbage until ctx ends.
func (s *Snapshotter) Start(ctx context.Context) error {
	var (
		sweeper wait.Group
		orphans sets.Set[string]
	)
	defer sweeper.Wait()
	sweeper.Start(func() {
		wait.UntilWithContext(ctx, func(ctx context.Context) { orphans = s.sweep(ctx, orphans) }, s.SweepInterval)
	})
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-s.collect:
			_ = wait.PollUntilContextCancel(ctx, collectDelay, false, func(ctx context.Context) (bool, error) { return s.Collect(ctx), nil })
		}
	}
}

// sweep finds what a crash, a failed deletion or a deleted Application has left. It discards what was also unlisted
// in the previous sweep, and returns the orphans to pass to the next.
func (s *Snapshotter) sweep(ctx context.Context, earlier sets.Set[string]) (orphans sets.Set[string]) {
	var list v1alpha1.ApplicationList
	err := s.Cache.List(ctx, &list, client.InNamespace(s.Namespace), appcache.Outlines)
	if err == nil {
		orphans, err = s.Archive.Orphans(ctx, list.Items)
	}
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot sweep the snapshot store")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.discard(orphans.Intersection(earlier), 0)
	return orphans
}

// discard hands paths to the collector. The caller holds s.mu.
func (s *Snapshotter) discard(paths sets.Set[string], delay time.Duration) {
	due := s.Clock.Now().Add(delay)
	for path := range paths {
		if due.After(s.books.garbage[path]) {
			s.books.garbage[path] = due
		}
		select {
		case s.collect <- struct{}{}:
		default:
		}
	}
}

// Collect deletes the garbage that is due, unless an application lists it or is about to.
// It reports whether that was all the garbage.
func (s *Snapshotter) Collect(ctx context.Context) (done bool) {
	// What falls due during the refresh must wait for the next one, which will show a write that was in doubt.
	now := s.Clock.Now()
	if err := s.refresh(ctx, func() bool { return s.hasGarbageDue(now) }); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot tell which snapshots are still listed")
		return false
	}
	unlisted, done := s.takeGarbage(now)
	for _, path := range unlisted {
		s.delete(ctx, path)
	}
	return done
}

func (s *Snapshotter) hasGarbageDue(now time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, due := range s.books.garbage {
		if due.Before(now) {
			return true
		}
	}
	return false
}

func (s *Snapshotter) takeGarbage(now time.Time) (unlisted []string, done bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	inUse := s.books.inUse()
	for path, due := range s.books.garbage {
		if due.Before(now) {
			delete(s.books.garbage, path)
			if !inUse.Has(path) {
				unlisted = append(unlisted, path)
			}
		}
	}
	return unlisted, len(s.books.garbage) == 0
}

// delete leaves what it cannot delete to a later sweep.
func (s *Snapshotter) delete(ctx context.Context, path string) {
	ctx, cancel := context.WithTimeout(ctx, deleteTimeout)
	defer cancel()
	if err := s.Archive.Delete(ctx, path); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot delete a snapshot", "path", path)
	}
}
