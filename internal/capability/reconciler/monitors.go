package reconciler

import (
	"context"
	"strings"
	"sync/atomic"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/metadata/metadatainformer"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/capability/render"
	"github.com/telark/apiserver/internal/platform/crdwatch"
)

var serviceMonitors = render.ServiceMonitorKind.GroupVersion().WithResource("servicemonitors")

// monitors is a source that watches ServiceMonitors whenever their CRD is installed.
type monitors struct {
	client        metadata.Interface
	affected, all handler.MapFunc
	watches       atomic.Int32
}

func (m *monitors) installed() bool { return m.watches.Load() > 0 }

// Start implements source.Source.
func (m *monitors) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	go crdwatch.While(ctx, m.client, serviceMonitors.GroupResource(), func(ctx context.Context) {
		if err := m.watch(ctx, queue); err != nil {
			log.FromContext(ctx).Error(err, "Watching ServiceMonitors")
		}
	})
	return nil
}

func (m *monitors) watch(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	informer := metadatainformer.NewFilteredMetadataInformer(m.client, serviceMonitors, "", 0, nil, nil).Informer()
	events := &source.Informer{Informer: informer, Handler: handler.EnqueueRequestsFromMapFunc(m.affected)}
	if err := events.Start(ctx, queue); err != nil {
		return err
	}
	go informer.RunWithContext(ctx)
	// A CRD exists a moment before it is served.
	if !cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return nil
	}
	m.watches.Add(1)
	defer m.watches.Add(-1)
	for _, request := range m.all(ctx, &metav1.PartialObjectMetadata{}) {
		queue.Add(request)
	}
	<-ctx.Done()
	return nil
}

// isUninstalled reports whether an error means that the kind's CRD is deleted or being deleted.
func isUninstalled(err error) bool {
	return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) || strings.Contains(err.Error(), "custom resource definition is terminating")
}
