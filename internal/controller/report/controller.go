// Package report keeps the plans' reports up to date, and removes them after their retention.
package report

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	"github.com/fluxcd/pkg/runtime/conditions"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/approval"
	"github.com/telark/apiserver/internal/evidence"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const (
	// grace is how long after a window the news of it may still come in.
	grace      = 10 * time.Second
	maxWindows = 100
)

type reconciler struct {
	cache     client.Reader
	store     evidence.Store
	retention time.Duration
}

// Setup adds the controller to a manager. Retention counts from a plan's deletion.
func Setup(mgr ctrl.Manager, store evidence.Store, retention time.Duration) error {
	r := &reconciler{cache: mgr.GetClient(), store: store, retention: retention}
	return ctrl.NewControllerManagedBy(mgr).Named("report").
		Watches(&v1alpha1.ProtectionPlan{}, &handler.EnqueueRequestForObject{}, builder.WithPredicates(predicate.Funcs{UpdateFunc: hasSettled})).
		Watches(&v1alpha1.Application{}, handler.EnqueueRequestsFromMapFunc(r.plansCovering), builder.WithPredicates(predicate.Funcs{UpdateFunc: hasNews})).
		WatchesRawSource(source.Func(r.enqueueStored)).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 2,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](100*time.Millisecond, time.Minute),
		}).
		Complete(r)
}

// enqueueStored finds the reports of plans that were deleted before this leader's time.
func (r *reconciler) enqueueStored(ctx context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
	entries, err := r.store.All(ctx)
	for _, entry := range entries {
		queue.Add(ctrl.Request{NamespacedName: client.ObjectKey{Namespace: r.store.Namespace, Name: entry.Plan}})
	}
	return err
}

// hasSettled leaves the cluster to the plans while their policies change. A status keeps what the report needs.
func hasSettled(e event.UpdateEvent) bool {
	plan := e.ObjectNew.(*v1alpha1.ProtectionPlan)
	return conditions.GetReason(plan, meta.ReadyCondition) != meta.ProgressingReason || approval.Canceled(plan)
}

func hasNews(e event.UpdateEvent) bool {
	before, after := e.ObjectOld.(*v1alpha1.Application).Status, e.ObjectNew.(*v1alpha1.Application).Status
	return before.History.Generation != after.History.Generation ||
		!slices.EqualFunc(before.Rollbacks, after.Rollbacks, func(a, b v1alpha1.RollbackRecord) bool { return a.ID == b.ID && a.Status == b.Status })
}

func (r *reconciler) plansCovering(ctx context.Context, obj client.Object) (requests []ctrl.Request) {
	var plans v1alpha1.ProtectionPlanList
	if err := r.cache.List(ctx, &plans, client.UnsafeDisableDeepCopy); err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list plans")
	}
	for i := range plans.Items {
		plan := &plans.Items[i]
		if spec := plan.Status.Approval.ApprovedSpec; spec != nil && plan.Status.TerminatedAt == nil && evidence.Concerns(spec.Scope, obj.(*v1alpha1.Application)) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(plan)})
		}
	}
	return requests
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	plan, now := &v1alpha1.ProtectionPlan{}, time.Now()
	if err := r.cache.Get(ctx, request.NamespacedName, plan); err != nil && !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	entries, err := r.store.List(ctx, request.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	current := evidence.EntryOf(evidence.For(plan))
	isCurrent := func(e evidence.Entry) bool { return e.Window.ID == current.Window.ID }
	if !slices.ContainsFunc(entries, isCurrent) && hasOpened(plan, current, now) {
		entries = append(entries, current)
	}
	var result ctrl.Result
	surplus := r.surplus(entries, current, now)
	for _, entry := range entries {
		var (
			next     time.Time
			entryErr error
		)
		switch {
		case surplus[entry.Window.ID]:
			entryErr = r.store.Delete(ctx, entry)
		case entry.PlanUID != plan.UID:
			next, entryErr = r.retain(ctx, entry, now)
		case isCurrent(entry) || !entry.Closed:
			next, entryErr = r.update(ctx, entry, plan, isCurrent(entry), now)
		}
		if err = errors.Join(err, entryErr); next.After(now) && (result.IsZero() || next.Sub(now) < result.RequeueAfter) {
			result.RequeueAfter = next.Sub(now)
		}
	}
	if err != nil {
		return ctrl.Result{}, err
	}
	return result, nil
}

// surplus returns the reports that there is no room for. Those past the retention go first, and then the
// least of a loss, so that no run of windows which one person can make pushes out an approved one.
func (r *reconciler) surplus(entries []evidence.Entry, current evidence.Entry, now time.Time) map[string]bool {
	weight := func(e evidence.Entry) int {
		if e.Window.EndAt != nil && now.Sub(e.Window.EndAt.Time) > r.retention {
			return 0
		}
		return e.Weight
	}
	surplus := map[string]bool{}
	ranked := slices.DeleteFunc(slices.Clone(entries), func(e evidence.Entry) bool { return e.Window.ID == current.Window.ID || !e.Closed })
	slices.SortStableFunc(ranked, func(a, b evidence.Entry) int { return cmp.Compare(weight(a), weight(b)) })
	for _, e := range ranked[:max(0, len(ranked)-maxWindows)] {
		surplus[e.Window.ID] = true
	}
	return surplus
}

// hasOpened is false until the plan's status shows a window of the spec in force.
func hasOpened(plan *v1alpha1.ProtectionPlan, current evidence.Entry, now time.Time) bool {
	if last := len(plan.Status.Enforced) - 1; last >= 0 && !plan.Status.Enforced[last].From.Before(&current.Window.StartAt) {
		return true
	}
	return approval.Holds(plan, now) && !current.Window.StartAt.After(now) &&
		(plan.Status.Phase == v1alpha1.PhaseActive || plan.Status.Phase == v1alpha1.PhaseFailed)
}

// update returns when to look again for late news.
func (r *reconciler) update(ctx context.Context, entry evidence.Entry, plan *v1alpha1.ProtectionPlan, current bool, now time.Time) (next time.Time, err error) {
	var apps v1alpha1.ApplicationList
	if err := r.cache.List(ctx, &apps, client.UnsafeDisableDeepCopy); err != nil {
		return next, err
	}
	switch end := entry.Window.EndAt; {
	case current && plan.Status.TerminatedAt != nil:
		next = plan.Status.TerminatedAt.Add(grace)
	case !current && (end == nil || end.After(now)):
		next = now.Add(grace)
	case !current:
		next = end.Add(grace)
	}
	entry.Closed = !current && !next.After(now)
	return next, r.store.Update(ctx, entry, func(report *v1beta1.PlanReport) {
		evidence.NotePlan(report, plan, now)
		evidence.NoteApplications(report, plan, apps.Items)
		if entry.Closed {
			evidence.Close(report, now)
		}
	})
}

// retain returns when the report of a deleted plan is due to go.
func (r *reconciler) retain(ctx context.Context, entry evidence.Entry, now time.Time) (time.Time, error) {
	if entry.DeletedAt == nil {
		entry.Closed = true
		return now.Add(r.retention + time.Second), r.store.Update(ctx, entry, func(report *v1beta1.PlanReport) {
			evidence.Close(report, now)
			report.DeletedAt = &metav1.Time{Time: now}
		})
	}
	if due := entry.DeletedAt.Add(r.retention); due.After(now) {
		return due, nil
	}
	return time.Time{}, r.store.Delete(ctx, entry)
}
