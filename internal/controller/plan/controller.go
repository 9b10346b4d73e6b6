// Package plan turns the protection plans that are in force into admission policies.
package plan

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/telark/apiserver/internal/controller/announce"
	"github.com/telark/apiserver/internal/controller/podwatch"
	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/enforcement"
	"github.com/telark/apiserver/internal/freeze/hazard"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/scope"
	"github.com/telark/apiserver/internal/freeze/scopelookup"
	"github.com/telark/apiserver/internal/platform/metrics"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	probeInterval = 50 * time.Millisecond
	retryInterval = 5 * time.Second
)

// Options configures the controller.
type Options struct {
	Policies *enforcement.Installer
	Platform policy.Platform
	// Scopes reads from the manager's cache.
	Scopes  scopelookup.Resolver
	Hazards hazard.Inspector
	Pods    *podwatch.Watch
	Events  announce.Recorder
	// LastWatched returns when an earlier leader was last known to be watching, or the zero time.
	LastWatched func(context.Context) (time.Time, error)
	Clock       clock.PassiveClock
}

type reconciler struct {
	Options
	client         client.Client
	live           client.Reader
	enforcer       *enforcer
	leadTime       *leadTimeEstimator
	healing        healing
	admissionClock admissionClock
	// applicationsCached is false for the first seconds after a start.
	applicationsCached atomic.Bool
	// probes limits the rate of probes. With many plans, they would slow kube-apiserver while it loads the policies.
	probes *rate.Limiter
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, options Options) error {
	r := &reconciler{
		Options: options, client: mgr.GetClient(), live: mgr.GetAPIReader(),
		enforcer: &enforcer{Installer: options.Policies, tampering: tampering{clock: options.Clock}},
		leadTime: &leadTimeEstimator{plans: mgr.GetClient()}, probes: rate.NewLimiter(100, 1),
	}
	// No predicate looks at a plan's generation: decisions do not change it.
	return r.Policies.Watch(ctrl.NewControllerManagedBy(mgr), handler.EnqueueRequestsFromMapFunc(r.planOfPolicy)).
		For(&v1alpha1.ProtectionPlan{}).
		Watches(&corev1.Namespace{}, r.plansThat(v1alpha1.PlanScope.MayReach), builder.WithPredicates(predicate.LabelChangedPredicate{})).
		Watches(&v1alpha1.TelarkConfig{}, r.plansThat(hasSelector), builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		WatchesRawSource(r.watchApplications(mgr.GetCache())).
		WatchesRawSource(r.watchOperatedPods()).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 8,
			// The default backs off for minutes, in which a window could open.
			RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](20*time.Millisecond, 2*time.Second),
		}).
		Complete(r)
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	plan := &v1alpha1.ProtectionPlan{}
	if err := r.client.Get(ctx, request.NamespacedName, plan); apierrors.IsNotFound(err) {
		metrics.Forget(request.Name) // An earlier reconciliation may have created a series after ForgetDeleted ran.
		r.healing.inspections.Delete(request.Name)
		return ctrl.Result{}, r.enforcer.removeAll(ctx, request.Name)
	} else if err != nil {
		return ctrl.Result{}, err
	}
	before, now := plan.DeepCopy(), r.Clock.Now()
	metrics.Repairs.WithLabelValues(plan.Name) // Prometheus sees an increase only if the series already existed at 0.

	if wait := awaitsStatus(plan, now); wait > 0 {
		return ctrl.Result{RequeueAfter: wait}, nil
	}
	forgetSavedEnforcement(plan)
	if approval.NeverSynced(plan) {
		approval.Adopt(plan)
	}
	resolved, err := r.syncApproval(ctx, plan, now)
	if err != nil {
		return ctrl.Result{}, err
	}
	goal := decide(plan, now, func() time.Duration { return r.leadTime.estimate(ctx, now) })
	r.reportClock(ctx, plan, goal, now)
	outcome, err := r.enforce(ctx, plan, goal, resolved, now)
	if err == nil && slices.ContainsFunc(outcome.repairs, v1alpha1.Tampering.Unwatched) {
		outcome.unwatchedSince, err = r.LastWatched(ctx)
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	progress := reportStatus(plan, goal, resolved.Keeping(plan.Status.Selection), outcome, now)
	// An inspection can take seconds, so it waits until the policies have settled.
	if progress != loading && !r.reportHealing(ctx, plan, goal, resolved, now) {
		goal.next = earliest(goal.next, now.Add(time.Minute))
	}
	if !equality.Semantic.DeepEqual(before.Status, plan.Status) {
		// The update carries the resourceVersion, so it cannot overwrite a decision made meanwhile.
		if err := r.client.Status().Update(ctx, plan); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
			return ctrl.Result{}, nil // Another write changed the object. Its watch event queues it again.
		} else if err != nil {
			return ctrl.Result{}, err
		}
		r.enforcer.tampering.recorded(plan.Name)
		announceChanges(r.Events, before, plan, outcome.repairs)
		measure(before, plan, outcome.repairs, now)
		if isActive(before) && !goal.armed && outcome.failure == nil {
			// Deleting the bindings lifts the freeze. The policies go in a later reconciliation, so that they do
			// not delay other windows that close at the same moment.
			if err := r.enforcer.Unbind(ctx, outcome.retiring...); err != nil {
				return ctrl.Result{}, err
			}
		}
	}
	return r.requeue(goal, progress, now), nil
}

func (r *reconciler) requeue(g goal, p progress, now time.Time) ctrl.Result {
	next := g.next
	if interval := r.Policies.ProbeInterval(); interval > 0 && g.inForce() {
		next = earliest(next, now.Add(interval))
	}
	switch p {
	case stalled:
		next = earliest(next, now.Add(retryInterval))
	case loading:
		next = earliest(next, now.Add(probeInterval+r.probes.Reserve().Delay()))
	}
	if next.IsZero() {
		return ctrl.Result{}
	}
	// Timers stop while a machine is suspended and ignore clock changes, so none runs for long.
	// That also keeps the policies' horizon moving, and their clock checked.
	return ctrl.Result{RequeueAfter: min(max(next.Sub(r.Clock.Now()), time.Millisecond), time.Minute)}
}

// syncApproval brings the approval status up to date, and resolves the scope of the spec in force.
func (r *reconciler) syncApproval(ctx context.Context, plan *v1alpha1.ProtectionPlan, now time.Time) (scope.Resolved, error) {
	inForce := r.Scopes
	if !r.applicationsCached.Load() {
		inForce.Reader = r.live
	}
	scopes := inForce
	if approval.Digest(&plan.Spec) != plan.Status.Approval.Digest {
		// Read the namespaces' labels without the cache. A spec that is accepted without approval stays in force.
		scopes.Reader = r.live
	}
	resolved, err := scopes.Resolve(ctx, &plan.Spec)
	if err != nil {
		return resolved, err
	}
	approval.Sync(plan, resolved.NeedsApproval, now)
	if approval.HasUnexpiredEffectiveSpec(plan, now) && !approval.SpecIsEffective(plan) {
		return inForce.Resolve(ctx, plan.Status.Approval.ApprovedSpec)
	}
	return resolved, nil
}
