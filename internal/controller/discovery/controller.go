// Package discovery finds applications, and records each change to them with its author and a snapshot.
package discovery

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/telark/apiserver/internal/controller/announce"
	"github.com/telark/apiserver/internal/controller/appcache"
	"github.com/telark/apiserver/internal/controller/discovery/informers"
	"github.com/telark/apiserver/internal/controller/discovery/lookout"
	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/controller/podwatch"
	"github.com/telark/apiserver/internal/freeze/scopelookup"
	"github.com/telark/apiserver/internal/freeze/verdict"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/history/authorlog"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Options configures the controller.
type Options struct {
	Settings scopelookup.Settings
	// Retention is how long an application is kept after its last workload has gone.
	Retention time.Duration
	// SnapshotBudget is how many bytes all snapshots together may take.
	SnapshotBudget int64
	// SweepInterval is how often unlisted snapshots are deleted. Each is kept for at least this long.
	SweepInterval time.Duration

	Parser  inventory.Parser
	Archive *snapshotstore.Archive
	Judge   *verdict.Judge
	Pods    *podwatch.Watch
	Tools   gitopsclient.Tools
	Events  announce.Recorder
	Clock   clock.PassiveClock
}

type reconciler struct {
	Options
	client    client.Client
	live      client.Reader
	kube      kubernetes.Interface
	cluster   *informers.Watcher
	lookout   *lookout.Lookout
	ledger    *authorlog.Reader
	snapshots *snapshotter.Snapshotter
	// noMetricsUntil pauses requests to metrics.k8s.io after a NotFound. It is in Unix seconds.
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
	objects, err := informers.New(mgr, options.Parser, options.Settings.Namespace, options.Settings.HiddenNamespaces, options.Clock)
	if err != nil {
		return err
	}
	r := &reconciler{
		Options: options, client: mgr.GetClient(), live: mgr.GetAPIReader(), kube: kube, cluster: objects,
		ledger: authorlog.NewReader(mgr.GetClient(), options.Settings.Namespace), memory: map[string]memory{},
	}
	r.lookout = lookout.New(lookout.Options{
		Objects: objects, Pods: options.Pods, Cache: r.client, Kube: kube, Judge: options.Judge, Namespace: options.Settings.Namespace, Clock: options.Clock,
	})
	r.snapshots = snapshotter.New(snapshotter.Options{
		Archive: options.Archive, Cache: r.client, Live: r.live, Namespace: options.Settings.Namespace, Clock: options.Clock,
		Budget: options.SnapshotBudget, SweepInterval: options.SweepInterval,
	})
	if err := mgr.Add(r.snapshots); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.Application{}).
		WatchesRawSource(objects).
		WatchesRawSource(r.snapshots.Victims()).
		WatchesRawSource(r.lookout).
		Watches(&corev1.Namespace{}, handler.EnqueueRequestsFromMapFunc(r.lookout.InNamespace), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Watches(&v1alpha1.ProtectionPlan{}, handler.EnqueueRequestsFromMapFunc(r.lookout.UnderPlan),
			builder.WithPredicates(predicate.Funcs{UpdateFunc: lookout.CoverageChanged})).
		Watches(&v1alpha1.TelarkConfig{}, handler.EnqueueRequestsFromMapFunc(r.settingsChanged)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 8,
			CacheSyncTimeout:        10 * time.Minute,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 30*time.Second),
		}).
		Complete(r)
}

// settingsChanged queues every application, so that a change to excludedNamespaces or maxPerApp takes effect.
func (r *reconciler) settingsChanged(ctx context.Context, _ client.Object) []ctrl.Request {
	r.cluster.Regroup()
	var applications v1alpha1.ApplicationList
	if err := r.client.List(ctx, &applications, appcache.Outlines); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list applications")
	}
	requests := make([]ctrl.Request, len(applications.Items))
	for i := range requests {
		requests[i].NamespacedName = client.ObjectKeyFromObject(&applications.Items[i])
	}
	return requests
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	remembered := r.recall(request.Name)
	rs := &reconcileState{app: &v1alpha1.Application{}, now: r.Clock.Now(), retry: remembered.retry}
	rs.objects, rs.burst = r.cluster.Application(request.Name)
	if err := r.client.Get(ctx, request.NamespacedName, rs.app); client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	if rs.app.UID == "" {
		r.snapshots.Missing(request.Name)
	}
	switch {
	case rs.app.UID == "" && len(rs.objects) == 0:
		r.remember(request.Name, nil)
		r.cluster.Recorded(request.Name, rs.burst)
		return ctrl.Result{}, nil
	case rs.app.UID != "" && rs.app.ResourceVersion == remembered.replaced, rs.app.DeletionTimestamp != nil:
		return ctrl.Result{}, nil // The cache is stale, or the object is going. A watch event follows.
	case rs.pausedEverywhere():
		return ctrl.Result{}, nil // A rollback is one generation. The status write that ends it queues the application.
	case rs.now.Before(rs.settlesAt()):
		rs.wakeAt(rs.settlesAt())
		return rs.result(r.Clock.Now()), nil
	}
	rs.app.Namespace, rs.app.Name = request.Namespace, request.Name
	err := r.reconcile(ctx, rs)
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return ctrl.Result{}, nil // Another write changed the object. Its watch event queues it again.
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	return rs.result(r.Clock.Now()), nil
}

func (r *reconciler) reconcile(ctx context.Context, rs *reconcileState) error {
	if r.expired(rs) {
		return r.forget(ctx, rs.app)
	}
	if err := r.publish(ctx, rs); err != nil {
		return err
	}
	// A history that is older than its Application counts as restored. One that begins now must not look so.
	if created := rs.app.CreationTimestamp.Time; rs.now.Before(created) {
		rs.now = created
	}
	before := rs.app.DeepCopy()
	sortIntoInstallations(rs)
	r.rekey(ctx, rs)
	if recorded, err := r.recordHistory(ctx, rs); err != nil || !recorded {
		return err
	}
	r.expireInstallations(rs)
	r.summarise(ctx, rs)
	r.reportOwners(rs)
	evictions, err := r.keepSnapshots(ctx, rs)
	if err != nil {
		return err
	}
	r.updateInsights(ctx, rs)
	finishSync(rs, r.Clock.Now())
	r.startRollback(ctx, rs)
	reportReversion(rs)

	replaced := ""
	if !equality.Semantic.DeepEqual(before.Status, rs.app.Status) {
		rs.app.Status.LastUpdated = new(metav1.NewTime(rs.now))
		err = r.client.Status().Update(ctx, rs.app)
		replaced = before.ResourceVersion
	}
	r.snapshots.Settle(ctx, before, rs.app, err)
	if err != nil {
		return err
	}
	if replaced != "" {
		r.announce(rs, before)
		r.announceEvictions(rs.app, evictions)
	}
	r.remember(rs.app.Name, &memory{objects: r.recorded(rs), replaced: replaced, retry: rs.retry})
	if !state.LatestIs(&before.Status, v1alpha1.RollbackInProgress) { // Otherwise the burst has writes that are not recorded yet.
		r.cluster.Recorded(rs.app.Name, rs.burst)
	}
	return nil
}
