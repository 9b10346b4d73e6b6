package restview

import (
	"context"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/telark/apiserver/internal/console/cluster"
	"github.com/telark/apiserver/internal/console/mirror"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

var applicationKind = mirror.Kind[*v1beta1.Application]{
	Resource: cluster.Applications,
	NewList:  func() runtime.Object { return &v1beta1.ApplicationList{} },
	Trim:     trimApplication,
}

// trimApplication keeps what the list and the feed of changes show, or filter by.
func trimApplication(app *v1beta1.Application) {
	s := app.Status
	app.Annotations, app.Labels = nil, nil
	app.Status = v1alpha1.ApplicationStatus{
		Namespaces: s.Namespaces, Health: s.Health, History: s.History, Images: s.Images, ResourceCount: s.ResourceCount, Hold: s.Hold, AbsentSince: s.AbsentSince,
	}
	for _, in := range s.Installations {
		app.Status.Installations = append(app.Status.Installations, v1alpha1.InstallationStatus{Installation: in.Installation, Health: in.Health, AbsentSince: in.AbsentSince})
	}
	for i, entry := range s.History.ChangeLog {
		if entry.Namespace == "" {
			continue // Only its changes say where it was.
		}
		s.History.ChangeLog[i].Changes = nil
		if image := slices.IndexFunc(entry.Changes, change.ChangesImage); image >= 0 {
			s.History.ChangeLog[i].Changes = []v1alpha1.FieldChange{entry.Changes[image]}
		}
	}
}

// Application is a flattened Application.
type Application struct {
	ID string `json:"id"`
	v1alpha1.ApplicationSpec
	v1alpha1.ApplicationStatus
	Protection Protection `json:"protection" enum:"enforcing,unconfirmed,auditing,upcoming,none,unknown" doc:"The strongest of its covers."`
	Covers     []Cover    `json:"covers,omitempty"`
}

type applicationPatch struct {
	Named
	Body struct {
		Spec Fields `json:"spec" doc:"displayName and description."`
	}
}

type applicationAction struct {
	Named
	Body *v1beta1.ActionSpec
}

func (v *view) routeApplications(api huma.API) {
	route(api, "GET /applications", "List applications, the broken ones first. The counts are by health", v.listApplications)
	route(api, "GET /namespaces", "List the namespaces that have an application", v.listNamespaces)
	route(api, "GET /applications/{id}", "Read an application", func(ctx context.Context, in *Named) (Application, error) {
		app, err := v.application(ctx, in.ID)
		return v.applicationOrError(ctx, app, err)
	})
	route(api, "PATCH /applications/{id}", "Set an application's display name or description", func(ctx context.Context, in *applicationPatch) (Application, error) {
		app := &v1beta1.Application{}
		return v.applicationOrError(ctx, app, v.patchSpec(ctx, in.Body.Spec, app, cluster.Applications, in.ID))
	})
	route(api, "POST /applications/{id}/sync", "Examine an application now", func(ctx context.Context, in *applicationAction) (v1alpha1.ForceSync, error) {
		status, err := v.actOnApplication(ctx, in, "sync")
		return ptr.Deref(status.LastForceSync, v1alpha1.ForceSync{}), err
	})
	route(api, "POST /applications/{id}/resume", "Hand an application back to its GitOps tool", func(ctx context.Context, in *applicationAction) (v1beta1.ApplicationActionStatus, error) {
		return v.actOnApplication(ctx, in, "resume")
	})
}

func (v *view) application(ctx context.Context, id string) (*v1beta1.Application, error) {
	app := &v1beta1.Application{}
	return app, v.client.Get(ctx, app, cluster.Applications, id)
}

func (v *view) actOnApplication(ctx context.Context, in *applicationAction, subresource string) (v1beta1.ApplicationActionStatus, error) {
	request := &v1beta1.ApplicationAction{Spec: ptr.Deref(in.Body, v1beta1.ActionSpec{})}
	err := v.client.Post(ctx, request, cluster.Applications, in.ID, subresource)
	return request.Status, err
}

func (v *view) applicationOrError(ctx context.Context, app *v1beta1.Application, err error) (Application, error) {
	if err != nil {
		return Application{}, err
	}
	plans, err := v.coverage(ctx)
	return rowOf(app, "", plans).flatten(), err
}
