// Package reporting keeps the plans' reports up to date, and removes them after their retention.
package reporting

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// grace is how long a report stays open after its window, for violations and changes that are recorded late.
const grace = 10 * time.Second

type reconciler struct {
	cache     client.Reader
	store     report.Store
	retention time.Duration
	clock     clock.PassiveClock
}

// Setup adds the controller to a manager. Retention counts from a plan's deletion.
func Setup(mgr ctrl.Manager, store report.Store, retention time.Duration, clock clock.PassiveClock) error {
	r := &reconciler{cache: mgr.GetClient(), store: store, retention: retention, clock: clock}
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

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	plan, now := &v1alpha1.ProtectionPlan{}, r.clock.Now()
	if err := r.cache.Get(ctx, request.NamespacedName, plan); err != nil && !apierrors.IsNotFound(err) {
		return ctrl.Result{}, err
	}
	entries, err := r.store.List(ctx, request.Name)
	if err != nil {
		return ctrl.Result{}, err
	}
	current := report.EntryOf(report.For(plan))
	isCurrent := func(e report.Entry) bool { return e.Window.ID == current.Window.ID }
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

// hasOpened is false until the plan's status shows a window of the spec in force.
func hasOpened(plan *v1alpha1.ProtectionPlan, current report.Entry, now time.Time) bool {
	if last := len(plan.Status.Enforced) - 1; last >= 0 && !plan.Status.Enforced[last].From.Before(&current.Window.StartAt) {
		return true
	}
	return approval.HasUnexpiredEffectiveSpec(plan, now) && !current.Window.StartAt.After(now) &&
		(plan.Status.Phase == v1alpha1.PhaseActive || plan.Status.Phase == v1alpha1.PhaseFailed)
}

// update rewrites a report. It returns when the report's grace period ends.
func (r *reconciler) update(ctx context.Context, entry report.Entry, plan *v1alpha1.ProtectionPlan, current bool, now time.Time) (next time.Time, err error) {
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
	return next, r.store.Update(ctx, entry, func(stored *v1beta1.PlanReport) {
		report.NotePlan(stored, plan, now)
		report.NoteApplications(stored, plan, apps.Items)
		if entry.Closed {
			report.Close(stored, now)
		}
	})
}
