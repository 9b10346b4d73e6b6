package action

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

type application = v1alpha1.Application

// Applications serves the subresources of applications.
type Applications struct {
	Store      *store.Store[*application]
	Archive    *snapshotstore.Archive
	Authorizer authorizer.UnconditionalAuthorizer
}

// Sync serves applications/sync.
func (a Applications) Sync() rest.Storage {
	return a.applicationAction(func(ctx context.Context, request *v1beta1.ApplicationAction, parent, _ *application) error {
		parent.Status.LastForceSync = &v1alpha1.ForceSync{
			JobID: "sync-" + rand.String(8), Phase: v1alpha1.SyncQueued,
			RequestedAt: new(metav1.Now()), RequestedBy: store.Caller(ctx), Reason: request.Spec.Reason,
		}
		return nil
	})
}

func (a Applications) applicationAction(act func(context.Context, *v1beta1.ApplicationAction, *application, *application) error) rest.Storage {
	return &verb[*application, *v1beta1.ApplicationAction]{
		parents: a.Store,
		kind:    "ApplicationAction",
		empty:   func() *v1beta1.ApplicationAction { return &v1beta1.ApplicationAction{} },
		show: func(_ context.Context, parent *application, answer *v1beta1.ApplicationAction) error {
			answer.Status = v1beta1.ApplicationActionStatus{LastForceSync: parent.Status.LastForceSync}
			return nil
		},
		validate: func(request *v1beta1.ApplicationAction) field.ErrorList {
			return validateRemark("reason", request.Spec.Reason)
		},
		act:     act,
		columns: []string{"Last sync"},
		cells: func(answer *v1beta1.ApplicationAction) []any {
			return []any{ptr.Deref(answer.Status.LastForceSync, v1alpha1.ForceSync{}).Phase}
		},
	}
}
