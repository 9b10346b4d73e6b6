// Package wake asks Flux and Argo CD to retry what a policy refused, once that policy is out of effect.
// It stores nothing: a tool's own status names the policy that refused it.
package wake

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/freeze/enforcement"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
)

const probeInterval = 200 * time.Millisecond

// newProbePace spaces the probes of each deleted policy. The first eleven follow each other closely, because
// kube-apiserver usually drops a policy within a second. After those the gap doubles, up to a minute.
func newProbePace() workqueue.TypedRateLimiter[string] {
	return workqueue.NewTypedMaxOfRateLimiter(
		workqueue.NewTypedItemExponentialFailureRateLimiter[string](probeInterval, probeInterval),
		workqueue.NewTypedItemExponentialFailureRateLimiter[string](probeInterval>>10, time.Minute),
	)
}

// The reconciler's requests are the names of admission policies.
type reconciler struct {
	installer *enforcement.Installer
	tools     gitopsclient.Tools
	refusals  *refusals
	probePace workqueue.TypedRateLimiter[string]
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, installer *enforcement.Installer, tools gitopsclient.Tools, sources *gitopsclient.Watcher) error {
	r := &reconciler{installer: installer, tools: tools, refusals: newRefusals(), probePace: newProbePace()}
	blamed := make(chan event.TypedGenericEvent[string])
	sources.Subscribe(func(ctx context.Context, change gitopsclient.Change) {
		if r.refusals.note(change); change.After.Policy != "" {
			select {
			case blamed <- event.TypedGenericEvent[string]{Object: change.After.Policy}:
			case <-ctx.Done():
			}
		}
	})
	byName := handler.TypedEnqueueRequestsFromMapFunc(func(_ context.Context, policy string) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: policy}}}
	})
	return installer.Watch(ctrl.NewControllerManagedBy(mgr), &handler.EnqueueRequestForObject{}).Named("wake").
		WatchesRawSource(source.Channel(blamed, byName)).
		WithOptions(controller.Options{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](probeInterval, time.Minute)}).
		Complete(r)
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	waiting, err := r.wakeRefusedBy(ctx, request.Name)
	if waiting {
		return ctrl.Result{RequeueAfter: r.probePace.When(request.Name)}, nil
	}
	r.probePace.Forget(request.Name)
	return ctrl.Result{}, err
}

// wakeRefusedBy reports whether it must wait for kube-apiserver to drop the policy.
func (r *reconciler) wakeRefusedBy(ctx context.Context, policy string) (waiting bool, err error) {
	if installed, err := r.installer.Installed(ctx, nil); err != nil || slices.Contains(installed, policy) {
		r.refusals.reset(policy)
		return false, err
	}
	due := r.refusals.due(policy)
	if len(due) == 0 {
		return false, nil
	}
	// kube-apiserver applies a deleted policy for about a second more, and would refuse the tool again.
	if gone, err := r.installer.Gone(ctx, policy); err != nil {
		return false, err
	} else if !gone {
		return true, nil
	}
	var errs []error
	for _, status := range due {
		errs = append(errs, r.wake(ctx, status))
	}
	return false, errors.Join(errs...)
}

func (r *reconciler) wake(ctx context.Context, status gitopsclient.Status) error {
	switch err := r.tools.RequestReconcile(ctx, status.Source); {
	case apierrors.IsForbidden(err):
		ctrl.LoggerFrom(ctx).Info("Not allowed to request a reconcile, so the tool retries on its own schedule",
			"source", status.Source.String(), "chartValue", "gitops."+status.Source.Tool()+".allowPatch", "cause", err.Error())
		r.refusals.giveUp(status)
	case err != nil:
		return err
	default:
		r.refusals.requested(status)
	}
	return nil
}
