// Package rollback carries out the rollbacks that the API server has recorded, and holds them against
// GitOps tools. Every step can be run again, so a crash only repeats work.
package rollback

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fluxcd/pkg/runtime/conditions"
	"github.com/fluxcd/pkg/ssa"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/client-go/util/retry"
	"k8s.io/client-go/util/workqueue"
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
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/internal/rollback/state"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const (
	// patience is how long a rollback is tried again after errors that may pass.
	patience      = 2 * time.Minute
	probeInterval = 50 * time.Millisecond
	// fieldOwner starts with kubectl because Flux takes such fields over, and so removes those that
	// a rollback brought back and Git no longer has.
	fieldOwner = "kubectl-telark"
)

// Options configures the controller.
type Options struct {
	// Owner names the ClusterRole that owns the policies.
	Owner     string
	Namespace string
	Platform  policy.Platform
	// Live is not cached, and neither are the plans of Judge.
	Live    client.Client
	Judge   *verdict.Judge
	Parser  inventory.Parser
	Archive *snapshotstore.Archive
	Tools   gitopsclient.Tools
	Events  announce.Recorder
}

type reconciler struct {
	Options
	cached    client.Reader
	planner   planner.Planner
	writer    client.Client
	applier   *ssa.ResourceManager
	installer *enforcement.Installer
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, options Options) error {
	installer, err := enforcement.NewInstaller(mgr, options.Owner)
	if err != nil {
		return err
	}
	writer := client.WithFieldOwner(options.Live, fieldOwner)
	r := &reconciler{
		Options: options, cached: mgr.GetClient(), planner: planner.Planner{Reader: options.Live, Archive: options.Archive},
		writer: writer, applier: ssa.NewResourceManager(writer, nil, ssa.Owner{Field: fieldOwner}), installer: installer,
	}
	holder := handler.EnqueueRequestsFromMapFunc(func(_ context.Context, obj client.Object) []ctrl.Request {
		if name, ok := obj.GetAnnotations()[policy.HoldAnnotation]; ok {
			return []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: options.Namespace, Name: name}}}
		}
		return nil
	})
	return ctrl.NewControllerManagedBy(mgr).Named("rollback").
		For(&v1alpha1.Application{}, builder.WithPredicates(predicate.NewPredicateFuncs(func(obj client.Object) bool {
			app := obj.(*v1alpha1.Application)
			return app.Status.Hold != nil || inProgress(app) != nil
		}))).
		Watches(&admissionv1.ValidatingAdmissionPolicy{}, holder).
		Watches(&admissionv1.ValidatingAdmissionPolicyBinding{}, holder).
		WithOptions(controller.Options{
			MaxConcurrentReconciles: 4,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](50*time.Millisecond, 5*time.Second),
		}).
		Complete(r)
}

func inProgress(app *v1alpha1.Application) *v1alpha1.RollbackRecord {
	if latest := state.Latest(&app.Status); latest != nil && latest.Status == v1alpha1.RollbackInProgress {
		return latest
	}
	return nil
}

// errWaiting means that kube-apiserver has yet to load, or to drop, a policy.
var errWaiting = errors.New("a probe does not yet show the hold's policy as it should be")

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	// A stale cache would have a finished rollback run again.
	app := &v1alpha1.Application{}
	err := r.Live.Get(ctx, request.NamespacedName, app)
	switch app.Name = request.Name; {
	case client.IgnoreNotFound(err) != nil:
	case inProgress(app) != nil:
		err = r.run(ctx, app)
	case app.Status.Hold != nil && app.Status.Hold.ResumedBy != "":
		err = r.resume(ctx, app)
	default:
		err = r.holdFromArgoCD(ctx, app)
	}
	if errors.Is(err, errWaiting) {
		return ctrl.Result{RequeueAfter: probeInterval}, nil
	}
	return ctrl.Result{}, err
}

// run takes a rollback to its end, or returns the error after which it is to be run again.
func (r *reconciler) run(ctx context.Context, app *v1alpha1.Application) error {
	x := &execution{reconciler: r, app: app, record: inProgress(app).DeepCopy()}
	err := x.execute(ctx)
	switch started := x.record.StartedAt; {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil:
		state.Finish(x.record, v1alpha1.RollbackSuccess, "")
	case errors.Is(err, errAborted):
		state.Finish(x.record, v1alpha1.RollbackAborted, "")
	case final(err) || started == nil || time.Since(started.Time) > patience:
		state.Finish(x.record, v1alpha1.RollbackFailed, err.Error())
	default:
		return err
	}
	return r.finish(ctx, app, x.record)
}

// errFinal marks a failure that trying again cannot mend.
var errFinal = errors.New("cannot roll back")

func final(err error) bool {
	return slices.ContainsFunc([]error{errFinal, planner.ErrFrozen, snapshot.ErrCorrupt, snapshotstore.ErrNotFound}, func(target error) bool { return errors.Is(err, target) }) ||
		apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsNotFound(err) || apierrors.IsBadRequest(err) || meta.IsNoMatchError(err)
}

func (r *reconciler) finish(ctx context.Context, app *v1alpha1.Application, record *v1alpha1.RollbackRecord) error {
	kept, err := r.releaseUnwritten(ctx, app, record)
	if err != nil {
		return err
	}
	if err := updateStatus(ctx, r.Live, app, func() {
		if latest := state.Latest(&app.Status); latest != nil && latest.ID == record.ID {
			record.AbortedBy = latest.AbortedBy
			*latest, app.Status.Hold = *record, kept
		}
		if record.Status == v1alpha1.RollbackSuccess {
			conditions.MarkFalse(app, v1alpha1.ConditionRollbackReverted, "Restored", "The objects are as %s restored them", record.ID)
		}
	}); err != nil {
		return err
	}
	metrics.Rollbacks.WithLabelValues(string(record.Status)).Inc()
	switch record.Status {
	case v1alpha1.RollbackSuccess:
		r.Events.Tell(app, "RolledBack", fmt.Sprintf("%s rolled back to generation %d in %s", record.TriggeredBy, record.TargetGeneration, record.Namespace))
	case v1alpha1.RollbackAborted:
		r.Events.Tell(app, "RollbackAborted", record.AbortedBy+" aborted "+record.ID)
	default:
		r.Events.Warn(app, "RollbackFailed", record.ID+": "+record.Error)
	}
	return r.holdFromArgoCD(ctx, app)
}

// updateStatus changes the status of obj as it is now, since others write their part of it meanwhile.
func updateStatus[T any, P interface {
	*T
	client.Object
}](ctx context.Context, c client.Client, obj P, change func()) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		fresh := P(new(T)) // Reading into obj would keep what has been removed since.
		if err := c.Get(ctx, client.ObjectKeyFromObject(obj), fresh); err != nil {
			return err
		}
		*obj = *fresh
		change()
		return c.Status().Update(ctx, obj)
	})
}
