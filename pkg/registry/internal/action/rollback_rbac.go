package action

import (
	"context"
	"fmt"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/request"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/internal/rollback/escalation"
	"github.com/telark/apiserver/internal/rollback/planner"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

// withholdRBAC withholds each change to a Role or a RoleBinding that the controllers may not make, or that the caller
// could not make. The escalate verb on applications/rollback makes no difference here.
func (a Applications) withholdRBAC(ctx context.Context, app *application, steps []planner.Step) error {
	caller, _ := request.UserFrom(ctx)
	grantor := &escalation.Grantor{Reader: a.Reader, User: caller}
	// Roles come first, because a binding is judged by the rules that its role will have.
	for _, kind := range []string{inventory.Role, inventory.RoleBinding} {
		for i := range steps {
			if step := &steps[i]; step.Ref.Kind == kind && step.ChangesRBAC() {
				reason, err := a.obstacleTo(ctx, app, *step, grantor)
				if err != nil {
					return fmt.Errorf("checking who may change %s: %w", step.Ref, err)
				}
				if reason != "" {
					step.Withhold(reason)
				} else if err := grantor.Expect(*step); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// obstacleTo says why a step may not run, or returns "".
func (a Applications) obstacleTo(ctx context.Context, app *application, step planner.Step, grantor *escalation.Grantor) (string, error) {
	if granted, err := a.controllersMayGrant(ctx, app, step.Ref.Namespace); !granted {
		return fmt.Sprintf("Telark would %s the %s %s only with the chart value rollback.rbac", step.Action, step.Ref.Kind, step.Ref.Name), err
	}
	if allowed, err := a.may(ctx, string(step.Action), step.Kind, step.Ref); !allowed {
		return access.MayNot(store.Caller(ctx), string(step.Action), step.Ref).Error(), err
	}
	if step.Rebinds() {
		return "it binds another role now, which Kubernetes does not let anyone change; delete the RoleBinding, and roll back again", nil
	}
	grant, err := escalation.GrantOf(step)
	if err != nil {
		return "", err
	}
	if excused, err := a.allows(ctx, grantor.User, grant.Excuse); excused || err != nil {
		return "", err
	}
	if holds, err := grantor.Holds(ctx, grant); !holds {
		return fmt.Sprintf("%s lacks the verb %s on %s, and does not hold every permission that the %s grants",
			store.Caller(ctx), grant.Excuse.Verb, grant.Excuse.Resource, step.Ref.Kind), err
	}
	return "", nil
}

// controllersMayGrant asks for the right that the chart value rollback.rbac gives.
func (a Applications) controllersMayGrant(ctx context.Context, app *application, namespace string) (bool, error) {
	controllers := &user.DefaultInfo{Name: policy.ControllerIn(app.Namespace), Groups: serviceaccount.MakeGroupNames(app.Namespace)}
	return a.allows(ctx, controllers, authorizer.AttributesRecord{Verb: "escalate", Resource: "roles", Namespace: namespace})
}

func (a Applications) allows(ctx context.Context, who user.Info, onRoles authorizer.AttributesRecord) (bool, error) {
	onRoles.User, onRoles.APIGroup, onRoles.ResourceRequest = who, rbacv1.GroupName, true
	decision, _, err := a.Authorizer.Authorize(ctx, onRoles)
	if decision == authorizer.DecisionAllow {
		return true, nil
	}
	return false, err
}
