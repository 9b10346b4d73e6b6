package action

import (
	"context"

	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// denial names an object that the rollback changes, and that the caller may not change themselves.
// The verb escalate on applications/rollback stands in for the rights to create and update, but not for that to delete.
func (a Applications) denial(ctx context.Context, app *application, steps []planner.Step) (denial, err error) {
	caller, _ := request.UserFrom(ctx)
	escalated := false
	for _, step := range steps {
		if !step.Changes() || escalated && !step.Deletes() {
			continue
		}
		switch allowed, err := a.may(ctx, string(step.Action), step.Kind, step.Ref); {
		case allowed:
		case !step.Deletes() && a.escalates(ctx, app):
			escalated = true
		case err != nil:
			return nil, err
		default:
			return access.MayNot(caller.GetName(), string(step.Action), step.Ref), nil
		}
	}
	return nil, nil
}

func (a Applications) escalates(ctx context.Context, app *application) bool {
	caller, _ := request.UserFrom(ctx)
	decision, _, _ := a.Authorizer.Authorize(ctx, authorizer.AttributesRecord{
		User: caller, Verb: "escalate", ResourceRequest: true, APIGroup: v1beta1.GroupVersion.Group,
		Resource: a.Store.Resource().Resource, Subresource: "rollback", Namespace: app.Namespace, Name: app.Name,
	})
	return decision == authorizer.DecisionAllow
}
