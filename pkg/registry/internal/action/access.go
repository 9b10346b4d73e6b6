package action

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// may asks kube-apiserver whether the caller could do something to an object themselves.
func (a Applications) may(ctx context.Context, verb string, kind inventory.Kind, ref v1alpha1.ResourceRef) (bool, error) {
	user, _ := request.UserFrom(ctx)
	// Ask about the whole resource before the named object. That answer is cached, and is usually enough.
	for _, name := range []string{"", ref.Name} {
		decision, _, err := a.Authorizer.Authorize(ctx, authorizer.AttributesRecord{
			User: user, Verb: verb, ResourceRequest: true,
			APIGroup: kind.Group, APIVersion: kind.Version, Resource: kind.Resource, Namespace: ref.Namespace, Name: name,
		})
		if decision == authorizer.DecisionAllow || err != nil {
			return decision == authorizer.DecisionAllow, err
		}
		if verb == "create" { // RBAC cannot restrict create by resource name.
			break
		}
	}
	return false, nil
}

// require refuses a caller who could not do something to an object of the application themselves.
func (a Applications) require(ctx context.Context, app *application, verb string, kind inventory.Kind, ref v1alpha1.ResourceRef) error {
	if allowed, err := a.may(ctx, verb, kind, ref); allowed || err != nil {
		return err
	}
	return apierrors.NewForbidden(a.Store.Resource(), app.Name, access.MayNot(store.Caller(ctx), verb, ref))
}
