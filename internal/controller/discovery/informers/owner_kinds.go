package informers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/tools/cache"

	"github.com/telark/apiserver/internal/inventory"
)

// ownerRetry is how often an unreadable kind is tried again. No event says that Telark has gained a permission.
const ownerRetry = 30 * time.Second

// An Obstacle is why a kind of owner cannot be read, as the reason and message of a condition.
type Obstacle struct{ Reason, Message string }

// ownerKinds watches the custom kinds that turn out to own workloads, for as long as it can.
type ownerKinds struct {
	*Watcher

	mu        sync.Mutex
	watched   map[schema.GroupKind]bool
	obstacles map[schema.GroupKind]Obstacle
}

func newOwnerKinds(w *Watcher) *ownerKinds {
	return &ownerKinds{Watcher: w, watched: map[schema.GroupKind]bool{}, obstacles: map[schema.GroupKind]Obstacle{}}
}

func (k *ownerKinds) state(kind schema.GroupKind) (watched bool, why Obstacle) {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.watched[kind], k.obstacles[kind]
}

// note records a kind's obstacle, or that it has none. It reports whether the reason changed.
func (k *ownerKinds) note(kind schema.GroupKind, why Obstacle) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	before, known := k.obstacles[kind]
	k.watched[kind], k.obstacles[kind] = why == Obstacle{}, why
	return !known || before.Reason != why.Reason
}

// run tries the unwatched kinds whenever a new owner appears, and on a timer. It calls changed when a kind
// becomes watched, or its obstacle changes.
func (k *ownerKinds) run(ctx context.Context, changed func()) {
	for {
		select {
		case <-k.newOwner:
		case <-time.After(ownerRetry):
		case <-ctx.Done():
			return
		}
		if k.follow(ctx) {
			changed()
		}
		time.Sleep(quiet / 3) // This limits the requests when many workloads have one unreadable owner.
	}
}

// follow starts to watch each readable kind of owner, and then the kinds that own those. It returns once all are listed.
func (k *ownerKinds) follow(ctx context.Context) (news bool) {
	tried := map[schema.GroupKind]bool{}
	for more := true; more; {
		more = false
		for _, kind := range k.ownerKinds() {
			if watched, _ := k.state(kind); !watched && !tried[kind] {
				tried[kind], more = true, true
				why := k.start(ctx, kind)
				news = why == Obstacle{} || k.note(kind, why) || news
			}
		}
	}
	return news
}

func (k *ownerKinds) start(ctx context.Context, wanted schema.GroupKind) Obstacle {
	trying, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	kind, namespaced, err := k.discover(trying, wanted)
	if err == nil && !namespaced {
		return Obstacle{"ClusterScoped", "it is in no namespace, and an application holds only what is in one"}
	}
	if err == nil {
		_, err = k.dynamic.Resource(kind.GroupVersionResource).List(trying, metav1.ListOptions{Limit: 1})
	}
	if err != nil {
		return obstacleIn(kind, err)
	}
	watching, stop := context.WithCancel(ctx)
	failed := make(chan Obstacle, 1)
	synced, err := k.watch(watching, kind, func(_ context.Context, _ *cache.Reflector, err error) {
		if (apierrors.IsForbidden(err) || apierrors.IsNotFound(err)) && watching.Err() == nil {
			stop()
			cancel()
			failed <- obstacleIn(kind, err)
		}
	})
	if err != nil || !cache.WaitForCacheSync(trying.Done(), synced) {
		stop()
		k.drop(kind)
		select {
		case why := <-failed:
			return why
		default:
			return obstacleIn(kind, errors.Join(err, trying.Err()))
		}
	}
	k.note(wanted, Obstacle{})
	go func() {
		defer stop()
		select {
		case why := <-failed:
			k.note(wanted, why)
			k.drop(kind)
		case <-ctx.Done():
		}
	}()
	return Obstacle{}
}

// discover takes the group's preferred version, since owner references may name several.
func (w *Watcher) discover(ctx context.Context, wanted schema.GroupKind) (kind inventory.Kind, namespaced bool, err error) {
	var group metav1.APIGroup
	if err := w.typed.Discovery().RESTClient().Get().AbsPath("/apis", wanted.Group).Do(ctx).Into(&group); err != nil {
		return kind, false, err
	}
	for _, version := range slices.Insert(group.Versions, 0, group.PreferredVersion) {
		list, err := w.typed.Discovery().ServerResourcesForGroupVersion(version.GroupVersion)
		if err != nil {
			return kind, false, err
		}
		for _, resource := range list.APIResources {
			if resource.Kind == wanted.Kind && !strings.Contains(resource.Name, "/") {
				kind = inventory.KindFor(wanted.WithVersion(version.Version))
				kind.Resource = resource.Name
				return kind, resource.Namespaced, nil
			}
		}
	}
	return kind, false, apierrors.NewNotFound(schema.GroupResource{Group: wanted.Group}, wanted.Kind)
}

func obstacleIn(kind inventory.Kind, err error) Obstacle {
	switch {
	case apierrors.IsForbidden(err):
		return Obstacle{"Forbidden", fmt.Sprintf("Telark may not read it; add %s to the chart value applications.ownerKinds", kind.GroupResource())}
	case apierrors.IsNotFound(err):
		return Obstacle{"NotInstalled", "its kind is not installed"}
	default:
		return Obstacle{"Unreadable", err.Error()}
	}
}
