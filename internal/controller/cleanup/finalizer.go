// Package cleanup sees to what users, groups, roles and sessions leave behind. Nothing's safety waits
// for it: what is being deleted or has expired grants nothing from that moment.
package cleanup

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Setup adds the controllers to a manager.
func Setup(mgr ctrl.Manager) error {
	errs := []error{ctrl.NewControllerManagedBy(mgr).For(&v1alpha1.Session{}).Complete(sessions{mgr.GetClient()})}
	for _, kind := range []client.Object{&v1alpha1.User{}, &v1alpha1.Group{}, &v1alpha1.AccessRole{}} {
		errs = append(errs, ctrl.NewControllerManagedBy(mgr).For(kind).Complete(&finalizer{kind: kind, client: mgr.GetClient(), live: mgr.GetAPIReader()}))
	}
	return errors.Join(errs...)
}

type finalizer struct {
	kind   client.Object
	client client.Client
	live   client.Reader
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
	case controllerutil.AddFinalizer(obj, access.Finalizer(obj)): // It was written past the API server.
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
	case time.Now().Before(end):
		return ctrl.Result{RequeueAfter: min(time.Until(end)+time.Millisecond, time.Hour)}, nil
	default:
		return ctrl.Result{}, f.withdraw(ctx, role)
	}
}

// withdraw reads past the cache: a reference that it missed could come to mean another object.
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
