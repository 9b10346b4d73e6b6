// Package rollback carries out the rollbacks that the API server has recorded, and holds them against
// GitOps tools. Every step can be run again, so a crash only repeats work.
package rollback

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/telark/apiserver/internal/controller/announce"
	"github.com/telark/apiserver/internal/freeze/enforcement"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/verdict"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/platform/metrics"
	"github.com/telark/apiserver/internal/rollback/handover"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const probeInterval = 50 * time.Millisecond

// Options configures the controller.
type Options struct {
	Namespace string
	Platform  policy.Platform
	// Live and Judge must read without a cache.
	Live     client.Client
	Judge    *verdict.Judge
	Parser   inventory.Parser
	Archive  *snapshotstore.Archive
	Tools    gitopsclient.Tools
	Events   announce.Recorder
	Policies *enforcement.Installer
	Clock    clock.PassiveClock
}

type reconciler struct {
	Options
	cached  client.Reader
	planner planner.Planner
	writer  client.Client
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, options Options) error {
	r := &reconciler{
		Options: options, cached: mgr.GetClient(), planner: planner.Planner{Reader: options.Live, Archive: options.Archive},
		writer: client.WithFieldOwner(options.Live, handover.FieldManager),
	}
	holder := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []ctrl.Request {
		if name, ok := obj.GetAnnotations()[policy.HoldAnnotation]; ok {
			return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: options.Namespace, Name: name}}}
		}
		return nil
	})
	return r.Policies.Watch(ctrl.NewControllerManagedBy(mgr), holder).Named("rollback").
		For(&v1alpha1.Application{}, builder.WithPredicates(predicate.NewPredicateFuncs(func(obj client.Object) bool {
			app := obj.(*v1alpha1.Application)
			return app.Status.Hold != nil || state.LatestIs(&app.Status, v1alpha1.RollbackInProgress)
		}))).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 4,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 5*time.Second),
		}).
		Complete(r)
}

// errWaiting means that kube-apiserver has yet to load, or to drop, a policy.
var errWaiting = errors.New("a probe does not yet show the hold's policy as it should be")

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// With a stale cache, a finished rollback could run again.
	app := &v1alpha1.Application{}
	err := r.Live.Get(ctx, request.NamespacedName, app)
	switch app.Name = request.Name; {
	case client.IgnoreNotFound(err) != nil:
	case state.LatestIs(&app.Status, v1alpha1.RollbackInProgress):
		err = r.run(ctx, app)
	case state.Resuming(&app.Status):
		err = r.resume(ctx, app)
	default:
		err = r.syncHoldPolicies(ctx, app)
	}
	if errors.Is(err, errWaiting) {
		return ctrl.Result{RequeueAfter: probeInterval}, nil
	}
	return ctrl.Result{}, err
}

// run makes one attempt at a rollback. It returns an error only if the rollback should be retried.
func (r *reconciler) run(ctx context.Context, app *v1alpha1.Application) error {
	x := &execution{reconciler: r, app: app, record: state.Latest(&app.Status).DeepCopy()}
	err := x.execute(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if !r.conclude(x.record, err) {
		return err
	}
	return r.finish(ctx, app, x.record)
}

func (r *reconciler) conclude(record *v1alpha1.RollbackRecord, err error) bool {
	return state.Conclude(record, state.Attempt{Err: err, Permanent: permanent(err)}, r.Clock.Now())
}

// errFinal marks a failure that a retry cannot fix.
var errFinal = errors.New("cannot roll back")

func permanent(err error) bool {
	for _, target := range []error{errFinal, planner.ErrFrozen, snapshot.ErrCorrupt, snapshotstore.ErrNotFound} {
		if errors.Is(err, target) {
			return true
		}
	}
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) ||
		meta.IsNoMatchError(err) || errors.Is(err, enforcement.ErrNoKyverno)
}

func (r *reconciler) finish(ctx context.Context, app *v1alpha1.Application, record *v1alpha1.RollbackRecord) error {
	remaining, released := state.SplitHold(app.Status.Hold, record)
	if err := r.releaseFromFlux(ctx, app, released, state.HeldObjects(remaining)); err != nil {
		return err
	}
	if err := updateStatus(ctx, r.Live, app, func() {
		state.Commit(&app.Status, record, remaining)
		if record.Status == v1alpha1.RollbackSuccess {
			conditions.MarkFalse(app, v1alpha1.ConditionRollbackReverted, "Restored", "The objects are as %s restored them", record.ID)
		}
	}); err != nil {
		return err
	}
	metrics.Rollbacks.WithLabelValues(string(record.Status)).Inc()
	switch record.Status {
	case v1alpha1.RollbackSuccess:
		r.Events.Tell(app, "RolledBack", fmt.Sprintf("%s rolled back to generation %d in %s", record.TriggeredBy, record.TargetGeneration, record.Installation()))
	case v1alpha1.RollbackAborted:
		r.Events.Tell(app, "RollbackAborted", record.AbortedBy+" aborted "+record.ID)
	default:
		r.Events.Warn(app, "RollbackFailed", record.ID+": "+record.Error)
	}
	return r.syncHoldPolicies(ctx, app)
}

// updateStatus reads obj again before it changes the status, because other components write that status too.
func updateStatus[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Client, obj P, change func()) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		fresh := P(new(T)) // Decoding into obj would keep fields that have since been removed.
		if err := c.Get(ctx, client.ObjectKeyFromObject(obj), fresh); err != nil {
			return err
		}
		*obj = *fresh
		change()
		return c.Status().Update(ctx, obj)
	})
}
