package informers

import (
	"context"
	"math"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"
	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/platform/crdwatch"
)

// watchWhileInstalled follows a kind's CRD, so that installing, upgrading or removing it needs no restart.
func (w *Watcher) watchWhileInstalled(ctx context.Context, kind inventory.Kind) (cache.InformerSynced, error) {
	served, err := w.served(ctx, kind)
	if err == nil {
		_, err = w.dynamic.Resource(served.GroupVersionResource).List(ctx, metav1.ListOptions{Limit: 1})
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	var synced atomic.Bool
	synced.Store(err != nil)
	go crdwatch.While(ctx, w.metadata, kind.GroupResource(), func(installed context.Context) {
		listed := w.followVersions(installed, kind, func() { synced.Store(true) })
		if ctx.Err() == nil {
			w.drop(listed)
			synced.Store(true)
		}
	})
	return synced.Load, nil
}

func (w *Watcher) served(ctx context.Context, kind inventory.Kind) (inventory.Kind, error) {
	served, _, err := w.discover(ctx, kind.GroupVersionKind().GroupKind())
	return served, err
}

// followVersions watches a kind until ctx ends, and moves to another version when the present one is no longer served.
// It returns the version that it listed last.
func (w *Watcher) followVersions(ctx context.Context, kind inventory.Kind, onListed func()) (listed inventory.Kind) {
	// A new CRD takes a moment to be served.
	retries := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Steps: math.MaxInt, Cap: ownerRetry}.DelayFunc()
	_ = retries.Until(ctx, true, true, func(ctx context.Context) (bool, error) { // It ends only with ctx.
		served, err := w.served(ctx, kind)
		if err != nil {
			return false, nil
		}
		watching, stop := context.WithCancel(ctx)
		defer stop()
		synced, err := w.watch(watching, served, func(ctx context.Context, reflector *cache.Reflector, cause error) {
			if now, err := w.served(ctx, kind); err == nil && now != served {
				stop()
			}
			cache.DefaultWatchErrorHandler(ctx, reflector, cause)
		})
		if err != nil {
			ctrl.LoggerFrom(ctx).Error(err, "Cannot watch a kind", "kind", kind.Name)
			return false, nil
		}
		if cache.WaitForCacheSync(watching.Done(), synced) {
			if listed != served {
				w.drop(listed) // The new list has replaced all but the objects that were deleted meanwhile.
			}
			listed = served
			onListed()
		}
		<-watching.Done()
		return false, nil
	})
	return listed
}
