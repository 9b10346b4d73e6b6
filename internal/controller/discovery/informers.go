package discovery

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/inventory"
)

// regroupInterval is the least time between two groupings, so that a storm of events costs few.
const regroupInterval = 25 * time.Millisecond

// watcher feeds the index from informers that keep only parsed objects, and queues the applications
// that change.
type watcher struct {
	index     *index
	parser    inventory.Parser
	typed     kubernetes.Interface
	dynamic   dynamic.Interface
	namespace string
	hidden    func(context.Context) ([]string, error)
	synced    chan struct{}
}

var _ source.SyncingSource = (*watcher)(nil)

func (w *watcher) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	var synced []cache.InformerSynced
	for _, kind := range inventory.Kinds {
		start := w.watch
		if kind.Name == inventory.VerticalPodAutoscaler {
			start = w.watchWhileInstalled
		}
		hasSynced, err := start(ctx, kind)
		if err != nil {
			return fmt.Errorf("watching %s: %w", kind.Resource, err)
		}
		synced = append(synced, hasSynced)
	}
	go func() {
		if cache.WaitForCacheSync(ctx.Done(), synced...) {
			w.run(ctx, queue)
		}
	}()
	return nil
}

// WaitForSync holds the controller back, since a partial index would read as deletions.
func (w *watcher) WaitForSync(ctx context.Context) error {
	select {
	case <-w.synced:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *watcher) run(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) {
	for now := (time.Time{}); ; now = time.Now() {
		hidden, err := w.hidden(ctx)
		if err != nil {
			return // The settings are cached, so only a shutdown gets here.
		}
		for _, name := range w.index.regroup(hidden, now) {
			queue.AddAfter(ctrl.Request{NamespacedName: client.ObjectKey{Namespace: w.namespace, Name: name}}, settle(now))
		}
		if now.IsZero() {
			close(w.synced)
		}
		time.Sleep(regroupInterval)
		select {
		case <-w.index.wake:
		case <-ctx.Done():
			return
		}
	}
}

// settle lets the pods of a rollout come and go without a status write for each.
func settle(now time.Time) time.Duration {
	if now.IsZero() {
		return 0
	}
	return quiet
}

func (w *watcher) watch(ctx context.Context, kind inventory.Kind) (cache.InformerSynced, error) {
	informer, err := w.informer(kind)
	if err != nil {
		return nil, err
	}
	err = informer.SetTransform(func(obj any) (any, error) {
		if full, ok := obj.(runtime.Object); ok {
			return w.parser.Parse(kind, full)
		}
		return obj, nil // It has been parsed already.
	})
	registration, handlerErr := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(obj any) { w.index.set(obj.(*inventory.Object), true) },
		UpdateFunc: func(_, obj any) { w.index.set(obj.(*inventory.Object), true) },
		DeleteFunc: func(obj any) {
			if missed, ok := obj.(cache.DeletedFinalStateUnknown); ok {
				obj = missed.Obj
			}
			w.index.set(obj.(*inventory.Object), false)
		},
	})
	if err := errors.Join(err, handlerErr); err != nil {
		return nil, err
	}
	go informer.RunWithContext(ctx)
	return registration.HasSynced, nil
}

func (w *watcher) informer(kind inventory.Kind) (cache.SharedIndexInformer, error) {
	selectFields := func(options *metav1.ListOptions) {
		if options.FieldSelector = "metadata.namespace!=" + w.namespace; kind.Name == inventory.Secret {
			options.FieldSelector += ",type!=" + inventory.HelmReleaseType
		}
	}
	if kind.Name == inventory.VerticalPodAutoscaler {
		return dynamicinformer.NewFilteredDynamicInformer(w.dynamic, kind.GroupVersionResource, "", 0, nil, selectFields).Informer(), nil
	}
	generic, err := informers.NewSharedInformerFactoryWithOptions(w.typed, 0, informers.WithTweakListOptions(selectFields)).ForResource(kind.GroupVersionResource)
	if err != nil {
		return nil, err
	}
	return generic.Informer(), nil
}

// watchWhileInstalled follows a kind's CRD, so that installing or removing it needs no restart.
func (w *watcher) watchWhileInstalled(ctx context.Context, kind inventory.Kind) (cache.InformerSynced, error) {
	crds := schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"}
	stop, synced := func() {}, func() bool { return true }
	start := func() (err error) {
		var running context.Context
		stop()
		running, stop = context.WithCancel(ctx)
		synced, err = w.watch(running, kind)
		return err
	}
	_, err := w.dynamic.Resource(kind.GroupVersionResource).List(ctx, metav1.ListOptions{Limit: 1})
	served := err == nil
	if served {
		err = start()
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	}
	first := synced

	informer := dynamicinformer.NewFilteredDynamicInformer(w.dynamic, crds, "", 0, nil, func(options *metav1.ListOptions) {
		options.FieldSelector = "metadata.name=" + kind.GroupResource().String()
	}).Informer()
	_, err = informer.AddEventHandler(cache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(_ any, listed bool) {
			if listed && served {
				return
			}
			if err := start(); err != nil {
				ctrl.LoggerFrom(ctx).Error(err, "Cannot watch a kind", "kind", kind.Name)
			}
		},
		DeleteFunc: func(any) { stop() }, // Its objects were deleted before it.
	})
	go informer.RunWithContext(ctx)
	return first, err
}
