// Package reconciler creates and updates the objects that run each Capability, called its children.
package reconciler

import (
	"context"
	"errors"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/capability/render"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

type reconciler struct {
	platform render.Platform
	// cache has complete Capabilities and CapabilityClasses. For all other kinds it has only metadata.
	cache    client.Reader
	live     client.Client
	monitors *monitors
}

func (r *reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	capability := &v1alpha3.Capability{}
	if err := r.live.Get(ctx, request.NamespacedName, capability); err != nil || capability.DeletionTimestamp != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := capability.Status.DeepCopy()
	deployment, err := r.carryOut(ctx, capability)
	if !lostRace(err) {
		if conclude(capability, deployment, err); errors.As(err, new(fault)) {
			err = nil // Do not retry. A watch event queues the Capability when its input is fixed.
		}
		if !equality.Semantic.DeepEqual(before, &capability.Status) {
			err = errors.Join(err, client.IgnoreNotFound(r.live.Status().Update(ctx, capability)))
		}
	}
	if lostRace(err) {
		return ctrl.Result{RequeueAfter: 100 * time.Millisecond}, nil
	}
	return ctrl.Result{}, err
}

func lostRace(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }

// carryOut writes nothing until all inputs are read and checked, and every write has passed a dry-run.
// A failure in those steps therefore leaves the running version as it is.
func (r *reconciler) carryOut(ctx context.Context, capability *v1alpha3.Capability) (*appsv1.Deployment, error) {
	input, err := r.gather(ctx, capability)
	if err != nil {
		return nil, err
	}
	children, err := input.Render()
	if err != nil {
		return nil, fault{reasonInvalidSpec, err}
	}
	if err := r.converge(ctx, capability, children); err != nil {
		return nil, err
	}
	capability.Status.Endpoint, capability.Status.Tier = input.Endpoint(), input.Class.Name
	deployment := &appsv1.Deployment{}
	return deployment, r.live.Get(ctx, client.ObjectKeyFromObject(children.Deployment), deployment)
}
