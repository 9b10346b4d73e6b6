package snapshotter

import (
	"context"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/history/fairshare"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An Eviction is a snapshot that an application must give up to make room for another.
type Eviction struct {
	fairshare.Snapshot
	// Share is how much its namespace may take.
	Share *resource.Quantity
}

// Victims queues the applications that have snapshots to give up.
func (s *Snapshotter) Victims() source.Source {
	return source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.queue = queue
		return nil
	})
}

// order leaves an eviction to its application's own reconciliation. The caller holds s.mu.
func (s *Snapshotter) order(eviction Eviction) {
	s.books.of(eviction.Application).evictions[eviction.Path] = eviction
	s.queue.Add(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: s.Namespace, Name: eviction.Application}})
}

// Evictions returns the snapshots that an application must drop from its status, oldest first.
// It spares those that have become more needed since they were chosen.
func (s *Snapshotter) Evictions(app *v1alpha1.Application) (evictions []Eviction) {
	s.mu.Lock()
	defer s.mu.Unlock()
	a := s.books.accounts[app.Name]
	if a == nil || len(a.evictions) == 0 {
		return nil
	}
	for _, listing := range snapshotsOf(app.Name, &app.Status) {
		if eviction, chosen := a.evictions[listing.Path]; chosen && listing.Need <= eviction.Need {
			evictions = append(evictions, Eviction{listing, eviction.Share})
		} else {
			delete(a.evictions, listing.Path)
		}
	}
	return evictions
}
