// Package cleanup removes expired sessions, and the references to deleted users, groups and roles.
// Authorization does not depend on it: an object stops granting access as soon as it expires or is being deleted.
package cleanup

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Setup adds the controllers to a manager.
func Setup(mgr ctrl.Manager, clock clock.PassiveClock) error {
	errs := []error{ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.Session{}).Complete(sessions{mgr.GetClient(), clock})}
	for _, kind := range []client.Object{&v1alpha1.User{}, &v1alpha1.Group{}, &v1alpha1.AccessRole{}} {
		f := &finalizer{kind: kind, client: mgr.GetClient(), live: mgr.GetAPIReader(), clock: clock}
		errs = append(errs, ctrl.NewControllerManagedBy(mgr).For(kind).Complete(f))
	}
	return errors.Join(errs...)
}

type finalizer struct {
	kind   client.Object
	client client.Client
	live   client.Reader
	clock  clock.PassiveClock
}

func (f *finalizer) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	obj := f.kind.DeepCopyObject().(client.Object)
	if err := f.client.Get(ctx, request.NamespacedName, obj); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	role, isRole := obj.(*v1alpha1.AccessRole)
	switch {
	case obj.GetDeletionTimestamp() != nil:
		return ctrl.Result{}, f.finalize(ctx, obj)
	case isRole && role.Spec.Type == v1alpha1.OriginBuiltIn:
		return ctrl.Result{}, nil
	case controllerutil.AddFinalizer(obj, access.Finalizer(obj)): // It was created through v1alpha1, which adds none.
		return ctrl.Result{}, client.IgnoreNotFound(f.client.Update(ctx, obj))
	case isRole:
		return f.revokeWhenDue(ctx, role)
	}
	return ctrl.Result{}, nil
}

func (f *finalizer) finalize(ctx context.Context, obj client.Object) error {
	if !controllerutil.RemoveFinalizer(obj, access.Finalizer(obj)) {
		return nil
	}
	if err := f.withdraw(ctx, obj); err != nil {
		return err
	}
	if user, ok := obj.(*v1alpha1.User); ok {
		if err := f.deleteCredentials(ctx, user); err != nil {
			return err
		}
	}
	return client.IgnoreNotFound(f.client.Update(ctx, obj))
}

func (f *finalizer) revokeWhenDue(ctx context.Context, role *v1alpha1.AccessRole) (ctrl.Result, error) {
	end := access.RoleEnd(role)
	switch {
	case end.IsZero() || !ptr.Deref(role.Spec.Validity.AutoRevoke, false):
		return ctrl.Result{}, nil
	case f.clock.Now().Before(end):
		return ctrl.Result{RequeueAfter: min(end.Sub(f.clock.Now())+time.Millisecond, time.Hour)}, nil
	default:
		return ctrl.Result{}, f.withdraw(ctx, role)
	}
}

// withdraw removes the references to target. It reads without the cache, because a reference that it missed
// would apply to a later object with the same name.
func (f *finalizer) withdraw(ctx context.Context, target client.Object) (err error) {
	ref := access.RefTo(target)
	for resource, holders := range map[string]client.ObjectList{access.Users: &v1alpha1.UserList{}, access.Groups: &v1alpha1.GroupList{}} {
		if resource == ref.Resource {
			continue
		}
		err = errors.Join(err, f.live.List(ctx, holders, client.InNamespace(target.GetNamespace())), meta.EachListItem(holders, func(item runtime.Object) error {
			if holder := item.(client.Object); access.Withdraw(holder, ref, target.GetDeletionTimestamp() != nil) {
				return client.IgnoreNotFound(f.client.Update(ctx, holder))
			}
			return nil
		}))
	}
	return err
}
