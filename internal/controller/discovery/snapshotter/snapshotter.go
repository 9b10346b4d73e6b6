// Package snapshotter stores the snapshots of all applications within one budget, and deletes unlisted ones.
package snapshotter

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
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// recountInterval is how long the count of all snapshots' sizes is reused.
	recountInterval = 3 * time.Second
	deleteTimeout   = 3 * time.Second
)

// ErrBudget means that there is no room for a snapshot.
var ErrBudget = errors.New("the snapshots of all applications have reached their budget")

// Snapshotter writes to the snapshot store for all applications. It tracks the budget and the store's outages.
type Snapshotter struct {
	Archive       *snapshotstore.Archive
	Applications  client.Reader
	Clock         clock.PassiveClock
	Budget        int64
	SweepInterval time.Duration

	mu sync.Mutex
	// During an outage only one application at a time tries the store. The others get failure at once, so
	// that timeouts do not delay their history.
	failure error
	probing bool
	// sizes has the bytes of each application's snapshots: the last count, updated by each deposit since.
	sizes   map[string]int64
	total   int64
	counted time.Time
}

// Encoded is a snapshot that is ready to be stored.
type Encoded struct {
	Ref  v1alpha1.SnapshotRef
	Blob []byte
}

// A Deposit is the new snapshots of one application.
type Deposit struct {
	Application string
	Taken       []Encoded
	// Listed is every snapshot that the application's status will list afterwards.
	Listed  []v1alpha1.SnapshotRef
	Timeout time.Duration
	// ForRollback makes the snapshotter try the store even over budget, and during an outage.
	ForRollback bool
}

// Store writes the snapshots of a deposit, unless they exceed the budget.
func (s *Snapshotter) Store(ctx context.Context, d Deposit) (err error) {
	if err := s.admit(ctx, d); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()
	for i := 0; i < len(d.Taken) && err == nil; i++ {
		err = s.Archive.Put(ctx, d.Taken[i].Ref, d.Taken[i].Blob)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failure, s.probing = err, false
	return err
}

func (s *Snapshotter) admit(ctx context.Context, d Deposit) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.failure != nil && s.probing && !d.ForRollback {
		return s.failure
	}
	if s.Clock.Since(s.counted) > recountInterval {
		var list v1alpha1.ApplicationList
		if err := s.Applications.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
			return err
		}
		s.sizes, s.total, s.counted = make(map[string]int64, len(list.Items)), 0, s.Clock.Now()
		for i := range list.Items {
			s.sizes[list.Items[i].Name] = SizeOf(list.Items[i].Status.Snapshots)
			s.total += s.sizes[list.Items[i].Name]
		}
	}
	size := SizeOf(d.Listed)
	total := s.total + size - s.sizes[d.Application]
	if total > s.Budget && !d.ForRollback {
		return fmt.Errorf("%w of %s; raise snapshots.budget in the chart, or lower snapshots.maxPerApp in the TelarkConfig",
			ErrBudget, resource.NewQuantity(s.Budget, resource.BinarySI))
	}
	s.sizes[d.Application], s.total, s.probing = size, total, s.failure != nil
	return nil
}

// SizeOf returns the bytes that snapshots take in the store.
func SizeOf(refs []v1alpha1.SnapshotRef) (size int64) {
	for _, ref := range refs {
		size += ref.Size
	}
	return size
}

// Discard deletes the snapshots that are not kept, if it is certain that no status lists them.
// Otherwise the next sweeps find out, and delete them.
func (s *Snapshotter) Discard(ctx context.Context, snapshots, kept []v1alpha1.SnapshotRef, certain bool) {
	ctx, cancel := context.WithTimeout(ctx, deleteTimeout)
	defer cancel()
	for _, ref := range snapshots {
		if certain && !slices.ContainsFunc(kept, func(k v1alpha1.SnapshotRef) bool { return k.Path == ref.Path }) {
			if err := s.Archive.Delete(ctx, ref.Path); err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot delete a snapshot", "path", ref.Path)
			}
		}
	}
}

// Start sweeps until ctx ends.
func (s *Snapshotter) Start(ctx context.Context) error {
	var orphans sets.Set[string]
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		var list v1alpha1.ApplicationList
		err := s.Applications.List(ctx, &list, client.UnsafeDisableDeepCopy)
		if err == nil {
			orphans, err = s.Archive.Sweep(ctx, list.Items, orphans)
		}
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot sweep the snapshot store")
		}
	}, s.SweepInterval)
	return nil
}
