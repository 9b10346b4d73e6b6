package action

import (
	"context"
	"errors"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/warning"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/verdict"
	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/internal/rollback/state"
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
	// Reader also reads workloads. The API server has no permission to write them.
	Reader     client.Client
	Judge      *verdict.Judge
	References *References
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

// Resume serves applications/resume.
func (a Applications) Resume() rest.Storage {
	return a.applicationAction(func(ctx context.Context, request *v1beta1.ApplicationAction, parent, _ *application) error {
		if err := state.Resume(&parent.Status, store.Caller(ctx), request.Spec.Reason); err != nil {
			return a.conflict(parent, err.Error())
		}
		if slices.ContainsFunc(parent.Status.Hold.Objects, func(o v1alpha1.HeldObject) bool { return o.Source.Kind == marks.Kustomization }) {
			warning.AddWarning(ctx, "", "Flux has forgotten any held object whose file left Git meanwhile; delete such an object yourself")
		}
		return nil
	})
}

func (a Applications) conflict(app *application, cause string) error {
	return apierrors.NewConflict(a.Store.Resource(), app.Name, errors.New(cause))
}

func (a Applications) applicationAction(act func(context.Context, *v1beta1.ApplicationAction, *application, *application) error) rest.Storage {
	return &verb[*application, *v1beta1.ApplicationAction]{
		parents: a.Store,
		kind:    "ApplicationAction",
		empty:   func() *v1beta1.ApplicationAction { return &v1beta1.ApplicationAction{} },
		show: func(_ context.Context, parent *application, answer *v1beta1.ApplicationAction) error {
			answer.Status = v1beta1.ApplicationActionStatus{LastForceSync: parent.Status.LastForceSync, Hold: parent.Status.Hold}
			return nil
		},
		validate: func(request *v1beta1.ApplicationAction) field.ErrorList {
			return validateRemark("reason", request.Spec.Reason)
		},
		act:     act,
		columns: []string{"Last sync", "Held by"},
		cells: func(answer *v1beta1.ApplicationAction) []any {
			return []any{ptr.Deref(answer.Status.LastForceSync, v1alpha1.ForceSync{}).Phase, ptr.Deref(answer.Status.Hold, v1alpha1.Hold{}).By}
		},
	}
}
