// Package wake has GitOps tools try again what a policy refused, once that policy has gone.
// It keeps no state: a tool's own status names the policy that refused it.
package wake

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/telark/apiserver/internal/freeze/enforcement"
	gitopsclient "github.com/telark/apiserver/internal/gitops/client"
)

const (
	// A sync that was under way when the policy went reports its refusal a little later,
	// so the tools are looked at again for a while.
	vigil    = 10 * time.Second
	interval = 2 * time.Second
	// probeInterval is the wait for kube-apiserver to drop a policy: a tool woken too soon is refused again.
	probeInterval = 200 * time.Millisecond
)

type queue = workqueue.TypedRateLimitingInterface[ctrl.Request]

type reconciler struct {
	policies  client.Reader
	installer *enforcement.Installer
	tools     gitopsclient.Tools
	until     atomic.Pointer[time.Time]
}

// Setup adds the controller to a manager.
func Setup(mgr ctrl.Manager, installer *enforcement.Installer, tools gitopsclient.Tools) error {
	r := &reconciler{policies: mgr.GetClient(), installer: installer, tools: tools}
	return ctrl.NewControllerManagedBy(mgr).Named("wake").
		Watches(&admissionv1.ValidatingAdmissionPolicy{}, handler.Funcs{DeleteFunc: func(_ context.Context, _ event.DeleteEvent, q queue) { r.look(q) }}).
		// The last leader may have died between removing a policy and waking the tools.
		WatchesRawSource(source.Func(func(_ context.Context, q queue) error {
			r.look(q)
			return nil
		})).
		Complete(r)
}

func (r *reconciler) look(q queue) {
	r.until.Store(new(time.Now().Add(vigil)))
	q.Add(ctrl.Request{})
}

func (r *reconciler) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	refused, err := r.tools.Refused(ctx)
	next := interval
	for tool, policy := range refused {
		if getErr := r.policies.Get(ctx, client.ObjectKey{Name: policy}, &admissionv1.ValidatingAdmissionPolicy{}); !apierrors.IsNotFound(getErr) {
			err = errors.Join(err, getErr)
			continue
		}
		gone, probeErr := r.installer.Gone(ctx, policy)
		if err = errors.Join(err, probeErr); gone {
			err = errors.Join(err, r.tools.RequestReconcile(ctx, tool))
		} else {
			next = probeInterval
		}
	}
	if err != nil || time.Now().After(*r.until.Load()) {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: next}, nil
}
