// Package authz holds each request to what the caller's Telark roles allow.
package authz

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Roles decides by users, groups and access roles.
type Roles struct {
	*Cache
	SyncRoleHolders *SyncRoleHolders
	// Enforced is false where RBAC alone decides.
	Enforced bool
}

// Exemption says why roles do not apply to a caller, or is empty if they do. The sync role's exemption
// does not reach the subresources.
func (r *Roles) Exemption(who user.Info, subresource string) string {
	switch {
	case !r.Enforced:
		return "the authorization mode is rbac"
	case slices.Contains(who.GetGroups(), user.SystemPrivilegedGroup):
		return "the group " + user.SystemPrivilegedGroup + " is beyond authorization"
	case policy.IsKubernetes(who.GetName()):
		return "this is a part of Kubernetes"
	case subresource == "" && r.IsSyncTool(who):
		return "this is a GitOps tool, or holds the role " + syncRole
	}
	return ""
}

// IsSyncTool reports whether a caller holds the sync role and is no person. A service account is none,
// whatever a User says, or anyone who may write a User could stop the sync.
func (r *Roles) IsSyncTool(who user.Info) bool {
	if !r.SyncRoleHolders.has(who) {
		return false
	}
	_, err := r.Directory().Identify(who.GetName())
	return errors.Is(err, access.ErrUnknown) || strings.HasPrefix(who.GetName(), serviceaccount.ServiceAccountUsernamePrefix)
}

// rights returns what the roles allow a caller, who has everything where they do not apply.
func (r *Roles) rights(who user.Info, subresource string) (access.Rights, error) {
	if r.Exemption(who, subresource) != "" {
		return access.Everything, nil
	}
	return r.Directory().Rights(who.GetName(), time.Now())
}

func (r *Roles) decide(a authorizer.Attributes) error {
	if !a.IsResourceRequest() || a.GetAPIGroup() != v1beta1.GroupVersion.Group || r.Exemption(a.GetUser(), a.GetSubresource()) != "" ||
		a.GetResource() == access.Users && a.GetSubresource() == "access" && a.GetName() == v1beta1.Self {
		return nil
	}
	rights, err := r.rights(a.GetUser(), a.GetSubresource())
	if err == nil {
		err = rights.CheckRequest(a.GetVerb(), a.GetResource(), a.GetSubresource())
	}
	return access.About(a.GetUser().GetName(), err)
}

// After returns an authorizer that allows only what both RBAC and the roles allow.
func (r *Roles) After(rbac authorizer.UnconditionalAuthorizer) authorizer.AuthorizerFunc {
	return func(ctx context.Context, a authorizer.Attributes) (authorizer.Decision, string, error) {
		decision, reason, err := rbac.Authorize(ctx, a)
		if decision != authorizer.DecisionAllow {
			return decision, reason, err
		}
		if refusal := r.decide(a); refusal != nil {
			return authorizer.DecisionDeny, refusal.Error(), nil
		}
		return decision, reason, err
	}
}

// Require refuses the request's caller an action that only the request's body shows.
func (r *Roles) Require(ctx context.Context, action access.Action) error {
	return r.Check(ctx, func(rights access.Rights) error { return rights.Check(action) })
}

// Check refuses the request if check refuses its caller's rights.
func (r *Roles) Check(ctx context.Context, check func(access.Rights) error) error {
	who, info := requestOf(ctx)
	rights, err := r.rights(who, info.Subresource)
	if err == nil {
		err = check(rights)
	}
	return forbidden(info, access.About(who.GetName(), err))
}

func requestOf(ctx context.Context) (user.Info, *request.RequestInfo) {
	who, _ := request.UserFrom(ctx)
	if info, ok := request.RequestInfoFrom(ctx); ok {
		return who, info
	}
	return who, &request.RequestInfo{} // The server is seeding.
}

func forbidden(info *request.RequestInfo, err error) error {
	if err == nil {
		return nil
	}
	return apierrors.NewForbidden(schema.GroupResource{Group: info.APIGroup, Resource: info.Resource}, info.Name, err)
}
