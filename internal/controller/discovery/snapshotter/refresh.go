package snapshotter

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Missing tells the snapshotter that an application seems to be gone.
func (s *Snapshotter) Missing(application string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.books.accounts[application]; a != nil {
		a.missing = true
	}
}

func (s *Snapshotter) outdated() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.books.outdated()
}

func (s *Snapshotter) refreshIfOutdated(ctx context.Context) error {
	if !s.outdated() {
		return nil
	}
	return s.refresh(ctx, s.outdated)
}

// refresh brings the books up to date with the cluster, which the cache may lag behind, most of all in a new leader.
// It lists only metadata, and does nothing if another refresh has meanwhile made it needless.
func (s *Snapshotter) refresh(ctx context.Context, needed func() bool) error {
	s.refreshing.Lock()
	defer s.refreshing.Unlock()
	if !needed() {
		return nil
	}
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(v1alpha1.GroupVersion.WithKind("ApplicationList"))
	if err := s.Live.List(ctx, &list, client.InNamespace(s.Namespace)); err != nil {
		return fmt.Errorf("listing the applications: %w", err)
	}
	existing := sets.New[string]()
	for i := range list.Items {
		switch err := s.catchUp(ctx, &list.Items[i]); {
		case err == nil:
			existing.Insert(list.Items[i].Name)
		case client.IgnoreNotFound(err) != nil:
			return fmt.Errorf("reading the application %s: %w", list.Items[i].Name, err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.books.closeAllBut(existing, list.ResourceVersion)
	return nil
}

func (s *Snapshotter) catchUp(ctx context.Context, listed *metav1.PartialObjectMetadata) error {
	s.mu.Lock()
	lacks := s.books.lacks(listed.Name, listed.ResourceVersion)
	s.mu.Unlock()
	if !lacks {
		return nil
	}
	app, key := &v1alpha1.Application{}, client.ObjectKeyFromObject(listed)
	if s.Cache.Get(ctx, key, app) != nil || newer(listed.ResourceVersion, app.ResourceVersion) {
		app = &v1alpha1.Application{}
		if err := s.Live.Get(ctx, key, app); err != nil {
			return err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.books.observe(app)
	return nil
}
