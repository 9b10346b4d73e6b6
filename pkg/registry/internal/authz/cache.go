package authz

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// Cache watches the Users, Groups and AccessRoles, so that authorization needs no request to kube-apiserver.
type Cache struct {
	informers []cache.Controller

	mu        sync.Mutex
	directory *access.Directory
	// unapplied has the changes that the next read applies to directory.
	// Applying many at once costs about the same as applying one.
	unapplied map[access.Ref]metav1.Object
	// seen holds the latest resourceVersion of each resource.
	seen    map[string]string
	changed chan struct{}
}

// NewCache returns a cache that is empty until Start. The client must be for telark.io/v1alpha1.
func NewCache(client rest.Interface, namespace string) *Cache {
	c := &Cache{directory: &access.Directory{}, unapplied: map[access.Ref]metav1.Object{}, seen: map[string]string{}, changed: make(chan struct{})}
	for _, kind := range []store.Object{&v1alpha1.User{}, &v1alpha1.Group{}, &v1alpha1.AccessRole{}} {
		_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
			ListerWatcher: cache.NewListWatchFromClient(client, access.RefTo(kind).Resource, namespace, fields.Everything()),
			ObjectType:    kind,
			Transform: func(obj any) (any, error) {
				access.Slim(obj.(metav1.Object))
				return obj, nil
			},
			Handler: cache.ResourceEventHandlerFuncs{
				AddFunc:    func(obj any) { c.note(obj.(store.Object)) },
				UpdateFunc: func(_, obj any) { c.note(obj.(store.Object)) },
				DeleteFunc: func(obj any) {
					if missed, ok := obj.(cache.DeletedFinalStateUnknown); ok {
						obj = missed.Obj
					}
					c.note(access.Gone(obj.(store.Object)))
				},
			},
		})
		c.informers = append(c.informers, informer)
	}
	return c
}

func (c *Cache) note(obj metav1.Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	ref := access.RefTo(obj)
	if c.unapplied[ref] = obj; !c.hasSeen(obj) {
		c.seen[ref.Resource] = obj.GetResourceVersion()
	}
	c.signal()
}

func (c *Cache) hasSeen(obj metav1.Object) bool {
	order, err := resourceversion.CompareResourceVersion(c.seen[access.RefTo(obj).Resource], obj.GetResourceVersion())
	return err == nil && order >= 0
}

// signal wakes everyone who waits for a change. The caller must have locked c.mu.
func (c *Cache) signal() {
	close(c.changed)
	c.changed = make(chan struct{})
}

// Changed returns a channel that closes on the next change.
func (c *Cache) Changed() <-chan struct{} {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.changed
}

// Directory returns the cache's current contents.
func (c *Cache) Directory() *access.Directory {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.unapplied) > 0 {
		c.directory, c.unapplied = c.directory.With(slices.Collect(maps.Values(c.unapplied))...), map[access.Ref]metav1.Object{}
	}
	return c.directory
}

// Await waits until the cache has seen a write, so that the next request is authorized against it.
// It gives up after a timeout, so that a broken watch does not block every write.
func (c *Cache) Await(ctx context.Context, written metav1.Object) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	for ctx.Err() == nil {
		c.mu.Lock()
		seen, changed := c.hasSeen(written), c.changed
		c.mu.Unlock()
		if seen {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
		}
	}
}

// Start fills the cache, and reports whether it did before ctx ended.
func (c *Cache) Start(ctx context.Context) bool {
	var synced []cache.InformerSynced
	for _, informer := range c.informers {
		go informer.RunWithContext(ctx)
		synced = append(synced, informer.HasSynced)
	}
	return cache.WaitForCacheSync(ctx.Done(), synced...)
}
