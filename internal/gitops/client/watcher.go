package client

import (
	"context"
	"errors"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/platform/crdwatch"
)

// A Change is a change to the Status of a source. Before is zero for a new source, and After for a deleted one.
type Change struct {
	Before, After Status
	// Listed is true for a source that existed when the watch began.
	Listed bool
}

// Watcher watches each kind of source while its CRD is installed. It runs on the leader.
type Watcher struct {
	tools       Tools
	objects     dynamic.Interface
	crds        metadata.Interface
	subscribers []func(context.Context, Change)
}

// NewWatcher returns a watcher that watches once it is started.
func NewWatcher(c cluster.Cluster, tools Tools) (*Watcher, error) {
	objects, objectsErr := dynamic.NewForConfigAndClient(c.GetConfig(), c.GetHTTPClient())
	crds, crdsErr := metadata.NewForConfigAndClient(c.GetConfig(), c.GetHTTPClient())
	return &Watcher{tools: tools, objects: objects, crds: crds}, errors.Join(objectsErr, crdsErr)
}

// Subscribe must be called before Start. Changes to different kinds arrive concurrently.
func (w *Watcher) Subscribe(handle func(context.Context, Change)) {
	w.subscribers = append(w.subscribers, handle)
}

// Start watches until ctx ends. The chart lets Telark watch Kustomizations always, and the other kinds only with allowPatch.
func (w *Watcher) Start(ctx context.Context) error {
	var watches sync.WaitGroup
	for kind, allowed := range map[string]bool{
		marks.Kustomization: true, marks.HelmRelease: w.tools.PatchFlux, marks.Application: w.tools.PatchArgoCD,
	} {
		if resource := sourceResources[kind]; allowed {
			watches.Go(func() {
				crdwatch.While(ctx, w.crds, resource.GroupResource(), func(ctx context.Context) { w.watch(ctx, resource) })
			})
		}
	}
	watches.Wait()
	return nil
}

// cached is what the informer stores for each source. Whole Argo CD Applications would take far more memory.
type cached struct {
	metav1.ObjectMeta
	status Status
}

func (w *Watcher) watch(ctx context.Context, resource schema.GroupVersionResource) {
	informer := dynamicinformer.NewFilteredDynamicInformer(w.objects, resource, metav1.NamespaceAll, 0, nil, nil).Informer()
	publish := func(change Change) {
		if change.Before != change.After {
			for _, handle := range w.subscribers {
				handle(ctx, change)
			}
		}
	}
	// These two calls fail only for an informer that has already started.
	_ = informer.SetTransform(w.slim)
	_, _ = informer.AddEventHandler(cache.ResourceEventHandlerDetailedFuncs{
		AddFunc: func(obj any, listed bool) { publish(Change{After: obj.(*cached).status, Listed: listed}) },
		UpdateFunc: func(before, after any) {
			publish(Change{Before: before.(*cached).status, After: after.(*cached).status})
		},
		DeleteFunc: func(obj any) {
			if missed, ok := obj.(cache.DeletedFinalStateUnknown); ok {
				obj = missed.Obj
			}
			publish(Change{Before: obj.(*cached).status})
		},
	})
	informer.RunWithContext(ctx)
}

func (w *Watcher) slim(obj any) (any, error) {
	source, whole := obj.(*unstructured.Unstructured)
	if !whole {
		return obj, nil
	}
	return &cached{
		ObjectMeta: metav1.ObjectMeta{Namespace: source.GetNamespace(), Name: source.GetName(), ResourceVersion: source.GetResourceVersion()},
		status:     w.tools.statusOf(source),
	}, nil
}
