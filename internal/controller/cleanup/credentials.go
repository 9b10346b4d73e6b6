package cleanup

import (
	"context"
	"errors"
	"time"

	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/platform/timetext"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func (f *finalizer) deleteCredentials(ctx context.Context, user *v1alpha1.User) error {
	var (
		sessions v1alpha1.SessionList
		passkeys v1alpha1.PasskeyList
	)
	err := errors.Join(f.live.List(ctx, &sessions, client.InNamespace(user.Namespace)), f.live.List(ctx, &passkeys, client.InNamespace(user.Namespace)))
	remove := func(owner string, obj client.Object) {
		if owner == user.Name {
			err = errors.Join(err, client.IgnoreNotFound(f.client.Delete(ctx, obj)))
		}
	}
	for _, session := range sessions.Items {
		remove(session.Spec.UserID, &session)
	}
	for _, passkey := range passkeys.Items {
		remove(passkey.Spec.UserID, &passkey)
	}
	return err
}

// sessions removes each session when it expires.
type sessions struct {
	client client.Client
	clock  clock.PassiveClock
}

func (s sessions) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	var session v1alpha1.Session
	if err := s.client.Get(ctx, request.NamespacedName, &session); err != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	switch end, err := timetext.ParseTime(session.Spec.ExpiresTimestamp); {
	case err != nil:
		return ctrl.Result{}, nil // It has no end.
	case s.clock.Now().Before(end):
		return ctrl.Result{RequeueAfter: min(end.Sub(s.clock.Now())+time.Millisecond, time.Hour)}, nil
	default:
		// The precondition spares a session that was extended a moment ago.
		return ctrl.Result{}, client.IgnoreNotFound(s.client.Delete(ctx, &session, client.Preconditions{ResourceVersion: &session.ResourceVersion}))
	}
}
