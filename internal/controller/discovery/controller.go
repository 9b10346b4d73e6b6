// Package discovery finds applications, and records each change to them with its author and a snapshot.
package discovery

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"github.com/telark/apiserver/internal/controller/announce"
	"github.com/telark/apiserver/internal/freeze/scopelookup"
	"github.com/telark/apiserver/internal/freeze/verdict"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Options configures the controller.
type Options struct {
	Settings scopelookup.Settings
	// Retention is how long an application is kept after its last workload has gone.
	Retention time.Duration
	// SnapshotBudget is how many bytes all snapshots together may take.
	SnapshotBudget int64
	// SweepInterval is also the least time that a snapshot which no application lists is kept.
	SweepInterval time.Duration

	Parser  inventory.Parser
	Archive *snapshotstore.Archive
	Judge   *verdict.Judge
	Tools   gitopsclient.Tools
	Events  announce.Recorder
}

type reconciler struct {
	Options
	client    client.Client
	live      client.Reader
	kube      kubernetes.Interface
	index     *index
	owners    *ownerKinds
	ledger    *authorlog.Reader
	snapshots *snapshotter
	// noMetricsUntil spares a cluster without metrics.k8s.io a request for each workload.
	noMetricsUntil atomic.Int64

	mu     sync.Mutex
	memory map[string]memory
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, options Options) error {
	kube, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	untyped, err := dynamic.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	crds, err := metadata.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	r := &reconciler{
		Options: options, client: mgr.GetClient(), live: mgr.GetAPIReader(), kube: kube, index: newIndex(),
		ledger: authorlog.NewReader(mgr.GetClient(), options.Settings.Namespace), memory: map[string]memory{},
		snapshots: &snapshotter{archive: options.Archive, applications: mgr.GetClient(), budget: options.SnapshotBudget, sweepInterval: options.SweepInterval},
	}
	if err := mgr.Add(r.snapshots); err != nil {
		return err
	}
	objects := &watcher{
		index: r.index, parser: options.Parser, typed: kube, dynamic: untyped, metadata: crds,
		namespace: options.Settings.Namespace, hidden: options.Settings.HiddenNamespaces, synced: make(chan struct{}),
	}
	objects.owners = newOwnerKinds(objects)
	r.owners = objects.owners
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.Application{}).
		WatchesRawSource(objects).
		Watches(&v1alpha1.TelarkConfig{}, handler.EnqueueRequestsFromMapFunc(r.settingsChanged)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 8,
			CacheSyncTimeout:        10 * time.Minute,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 30*time.Second),
		}).
		Complete(r)
}

// settingsChanged has the excluded namespaces read again, and a lower maxPerApp take effect.
func (r *reconciler) settingsChanged(ctx context.Context, _ client.Object) []ctrl.Request {
	r.index.signal()
	var applications v1alpha1.ApplicationList
	if err := r.client.List(ctx, &applications, client.UnsafeDisableDeepCopy); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list applications")
	}
	requests := make([]ctrl.Request, len(applications.Items))
	for i := range requests {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&applications.Items[i])
	}
	return requests
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	p := &reconcileState{app: &v1alpha1.Application{}, now: time.Now()}
	p.objects, p.burst = r.index.application(request.Name)
	if err := r.client.Get(ctx, request.NamespacedName, p.app); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	switch {
	case p.app.UID == "" && len(p.objects) == 0:
		r.remember(request.Name, nil)
		r.index.recorded(request.Name, p.burst)
		return ctrl.Result{}, nil
	case p.app.UID != "" && p.app.ResourceVersion == r.recall(request.Name).replaced, p.app.DeletionTimestamp != nil:
		return ctrl.Result{}, nil // An event is on its way.
	case p.rollbackIs(v1alpha1.RollbackInProgress):
		return ctrl.Result{}, nil // All of a rollback is one generation, and its end brings us back.
	case p.now.Before(p.settlesAt()):
		p.wakeAt(p.settlesAt())
		return p.result(), nil
	}
	p.app.Namespace, p.app.Name = request.Namespace, request.Name
	err := r.reconcile(ctx, p)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return ctrl.Result{}, nil // The write that got in first brings us back.
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	return p.result(), nil
}

func (r *reconciler) reconcile(ctx context.Context, p *reconcileState) error {
	if r.expired(p) {
		return r.forget(ctx, p.app)
	}
	if err := r.publish(ctx, p); err != nil {
		return err
	}
	before := p.app.DeepCopy()
	if recorded, err := r.recordHistory(ctx, p); err != nil || !recorded {
		return err
	}
	r.summarise(ctx, p)
	r.reportOwners(p)
	if err := r.keepSnapshots(ctx, p); err != nil {
		return err
	}
	finishSync(p)
	r.startRollback(ctx, p)
	watchRollback(p)

	replaced := ""
	if !equality.Semantic.DeepEqual(before.Status, p.app.Status) {
		p.app.Status.LastUpdated = new(metav1.NewTime(p.now))
		if err := r.client.Status().Update(ctx, p.app); err != nil {
			r.snapshots.discard(ctx, p.app.Status.Snapshots, before.Status.Snapshots, apierrors.IsConflict(err))
			return err
		}
		replaced = before.ResourceVersion
		r.snapshots.discard(ctx, before.Status.Snapshots, p.app.Status.Snapshots, true)
		r.announce(p, before)
	}
	r.remember(p.app.Name, &memory{objects: byRef(p.objects), replaced: replaced})
	r.index.recorded(p.app.Name, p.burst)
	return nil
}
