package discovery

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var errBudget = errors.New("the snapshots of all applications have reached their budget")

// snapshotter is what applications share of the store: its budget, its outages and its clean-up.
type snapshotter struct {
	archive       *snapshotstore.Archive
	applications  client.Reader
	budget        int64
	sweepInterval time.Duration

	mu sync.Mutex
	// While the store fails, one application at a time tries it, so that the others' history goes on.
	failure error
	probing bool
	// sizes holds the bytes of each application's snapshots, as counted then or written since.
	sizes   map[string]int64
	total   int64
	counted time.Time
}

// A deposit is the new snapshots of one application.
type deposit struct {
	application string
	taken       []encoded
	// listed is all that the application will have then.
	listed  []v1alpha1.SnapshotRef
	timeout time.Duration
	// forRollback is tried whatever the budget, and whatever became of the others.
	forRollback bool
}

func (s *snapshotter) store(ctx context.Context, d deposit) (err error) {
	if err := s.admit(ctx, d); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, d.timeout)
	defer cancel()
	for i := 0; i < len(d.taken) && err == nil; i++ {
		err = s.archive.Put(ctx, d.taken[i].ref, d.taken[i].blob)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure, s.probing = err, false
	return err
}

func (s *snapshotter) admit(ctx context.Context, d deposit) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil && s.probing && !d.forRollback {
		return s.failure
	}
	if time.Since(s.counted) > retryInterval {
		var list v1alpha1.ApplicationList
		if err := s.applications.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
			return err
		}
		s.sizes, s.total, s.counted = make(map[string]int64, len(list.Items)), 0, time.Now()
		for i := range list.Items {
			s.sizes[list.Items[i].Name] = sizeOf(list.Items[i].Status.Snapshots)
			s.total += s.sizes[list.Items[i].Name]
		}
	}
	size := sizeOf(d.listed)
	total := s.total + size - s.sizes[d.application]
	if total > s.budget && !d.forRollback {
		return fmt.Errorf("%w of %s; raise snapshots.budget in the chart, or lower snapshots.maxPerApp in the TelarkConfig",
			errBudget, resource.NewQuantity(s.budget, resource.BinarySI))
	}
	s.sizes[d.application], s.total, s.probing = size, total, s.failure != nil
	return nil
}

func sizeOf(refs []v1alpha1.SnapshotRef) (size int64) {
	for _, ref := range refs {
		size += ref.Size
	}
	return size
}

// discard deletes the snapshots that are not kept, if it is certain that no status lists them.
// What it leaves, the sweep takes.
func (s *snapshotter) discard(ctx context.Context, snapshots, kept []v1alpha1.SnapshotRef, certain bool) {
	ctx, cancel := context.WithTimeout(ctx, retryInterval)
	defer cancel()
	for _, ref := range snapshots {
		if certain && !slices.ContainsFunc(kept, func(k v1alpha1.SnapshotRef) bool { return k.Path == ref.Path }) {
			if err := s.archive.Delete(ctx, ref.Path); err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot delete a snapshot", "path", ref.Path)
			}
		}
	}
}

// Start sweeps until ctx ends.
func (s *snapshotter) Start(ctx context.Context) error {
	var orphans sets.Set[string]
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		var list v1alpha1.ApplicationList
		err := s.applications.List(ctx, &list, client.UnsafeDisableDeepCopy)
		if err == nil {
			orphans, err = s.archive.Sweep(ctx, list.Items, orphans)
		}
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot sweep the snapshot store")
		}
	}, s.sweepInterval)
	return nil
}
