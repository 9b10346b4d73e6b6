// Package snapshotter stores the snapshots of all applications within one budget, and deletes unlisted ones.
package snapshotter

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"k8s.io/utils/keymutex"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Options configures a Snapshotter.
type Options struct {
	Archive *snapshotstore.Archive
	// Cache and Live read the Applications in Namespace.
	Cache, Live   client.Reader
	Namespace     string
	Clock         clock.PassiveClock
	Budget        int64
	SweepInterval time.Duration
}

// Snapshotter writes to the snapshot store for all applications. It tracks the budget and the store's outages.
// Only the leader may use it, and one goroutine at a time for each application.
type Snapshotter struct {
	Options
	// sharing is held, by namespace, while a snapshot with parts is stored. The next one then finds them.
	sharing    keymutex.KeyMutex
	refreshing sync.Mutex
	// collect tells the collector that the books have new garbage.
	collect chan struct{}
	outage  outage

	mu    sync.Mutex
	books books
	// queue is the controller's, once that has started.
	queue workqueue.TypedInterface[reconcile.Request]
	// intactAt has when parts were last written or verified, if that was lately.
	intactAt map[string]time.Time
}

// New returns a Snapshotter. It deletes parts only once it has been started.
func New(options Options) *Snapshotter {
	return &Snapshotter{
		Options: options, sharing: keymutex.NewHashed(256), collect: make(chan struct{}, 1),
		books: newBooks(), intactAt: map[string]time.Time{},
	}
}

// Encoded is a snapshot that is ready to be stored.
type Encoded struct {
	Ref   v1alpha1.SnapshotRef
	Blob  []byte
	Parts []snapshot.Part
}

// Size returns about how many bytes storing the snapshot may take.
func (e Encoded) Size() int {
	size := len(e.Blob)
	for i := range e.Parts {
		size += e.Parts[i].Size()
	}
	return size
}

// A Deposit is a new snapshot of one application.
type Deposit struct {
	Encoded
	Application string
	// After is the status that the application will have. It lists Ref, and Store fills in the parts there.
	After   *v1alpha1.ApplicationStatus
	Timeout time.Duration
	// ForRollback makes the snapshotter try the store even over budget, and during an outage.
	ForRollback bool
}

// Store writes a snapshot and those of its parts that the store lacks, unless the budget has no room for them.
// Whatever it returns, Settle must follow once the application's status has been written or given up.
func (s *Snapshotter) Store(ctx context.Context, d Deposit) error {
	began := s.Clock.Now()
	i := slices.IndexFunc(d.After.Snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.Path == d.Ref.Path })
	if i < 0 {
		return nil // The status has no room to list it.
	}
	if err := s.refreshIfOutdated(ctx); err != nil {
		return err
	}
	attempt, err := s.outage.begin(d.ForRollback)
	if err != nil {
		return err
	}
	defer attempt.end()
	if len(d.Parts) > 0 {
		s.sharing.LockKey(d.Ref.Namespace)
		defer func() { _ = s.sharing.UnlockKey(d.Ref.Namespace) }()
		if err := attempt.stillWorthwhile(); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(ctx, d.Timeout)
	defer cancel()
	err = s.write(ctx, d, &d.After.Snapshots[i], began)
	if !errors.Is(err, ErrBudget) {
		s.outage.note(err)
	}
	return err
}

func (s *Snapshotter) write(ctx context.Context, d Deposit, listed *v1alpha1.SnapshotRef, began time.Time) error {
	parts, blobs, err := s.placeParts(ctx, d, began)
	if err != nil {
		return err
	}
	listed.Parts = parts
	withdraw, err := s.admit(d)
	if err != nil {
		return err
	}
	if err = s.putParts(ctx, blobs); err == nil {
		err = s.Archive.Put(ctx, d.Ref.Path, d.Blob)
	}
	if err != nil {
		withdraw()
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.books.of(d.Application)
	a.written = append(a.written, d.Ref.Path)
	return nil
}
