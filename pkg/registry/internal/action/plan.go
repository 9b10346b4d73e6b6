package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/fluxcd/pkg/apis/meta"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apimeta "k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/registry/rest"

	"github.com/telark/apiserver/internal/access"
	"github.com/telark/apiserver/internal/evidence/report"
	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/internal/freeze/scopelookup"
	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/pkg/registry/internal/authz"
	"github.com/telark/apiserver/pkg/registry/internal/store"
	"github.com/telark/apiserver/pkg/registry/internal/strategy"
)

type plan = v1alpha1.ProtectionPlan

// Plans serves the subresources of protectionplans.
type Plans struct {
	Store    *store.Store[*plan]
	Scopes   scopelookup.Resolver
	Cluster  strategy.Cluster
	Advisor  strategy.Advisor
	Roles    *authz.Roles
	Evidence report.Store
	// MaxException is the longest that an exception may last.
	MaxException time.Duration
}

// Approve serves protectionplans/approve.
func (p Plans) Approve() rest.Storage {
	return &verb[*plan, *v1beta1.PlanApproval]{
		parents:  p.Store,
		kind:     "PlanApproval",
		empty:    func() *v1beta1.PlanApproval { return &v1beta1.PlanApproval{} },
		show:     p.showApproval,
		validate: validateDecision,
		act:      p.decide,
		advise: func(ctx context.Context, request *v1beta1.PlanApproval, written *plan) {
			if request.Spec.Decision == v1beta1.DecisionApprove {
				p.Advisor.Warn(ctx, written)
			}
		},
		columns: []string{"State", "Requested by", "Editors", "Digest"},
		cells: func(a *v1beta1.PlanApproval) []any {
			return []any{a.Status.State, a.Status.RequestedBy, strings.Join(a.Status.Editors, ","), a.Status.Digest}
		},
	}
}

func (p Plans) showApproval(ctx context.Context, parent *plan, answer *v1beta1.PlanApproval) error {
	now := time.Now()
	if _, err := p.sync(ctx, parent, now); err != nil {
		return err
	}
	status := parent.Status.Approval
	answer.Status = v1beta1.PlanApprovalStatus{
		Required: status.Required, State: status.State, Digest: status.Digest,
		RequestedBy: status.RequestedBy, ApprovedSpec: status.ApprovedSpec,
	}
	if approval.Waiting(parent, now) {
		answer.Status.Editors, answer.Status.PendingSpec = approval.Editors(parent), &parent.Spec
	}
	return nil
}

func validateDecision(request *v1beta1.PlanApproval) field.ErrorList {
	errs := validateRemark("comment", request.Spec.Comment)
	if valid := []v1beta1.Decision{v1beta1.DecisionApprove, v1beta1.DecisionReject}; !slices.Contains(valid, request.Spec.Decision) {
		errs = append(errs, field.NotSupported(field.NewPath("spec", "decision"), request.Spec.Decision, valid))
	}
	return errs
}

func (p Plans) decide(ctx context.Context, request *v1beta1.PlanApproval, parent, seen *plan) error {
	if err := p.Roles.Require(ctx, access.To(string(request.Spec.Decision), "protectionplans")); err != nil {
		return err
	}
	digest := approval.Digest(&parent.Spec)
	if request.Spec.Digest != "" && request.Spec.Digest != digest {
		return apierrors.NewConflict(p.Store.Resource(), parent.Name,
			fmt.Errorf("the plan's digest is now %s, not the one that was reviewed; review it again", digest))
	}
	if approval.Digest(&seen.Spec) != digest {
		return apierrors.NewConflict(p.Store.Resource(), parent.Name, errors.New("the plan was edited during this request; review it again"))
	}
	return p.apply(ctx, parent, request.Spec.Comment, func(act approval.Act, needed bool) error {
		if request.Spec.Decision == v1beta1.DecisionReject {
			return approval.Reject(parent, act)
		}
		return approval.Approve(parent, act, needed)
	})
}

// Cancel serves protectionplans/cancel.
func (p Plans) Cancel() rest.Storage {
	return p.planAction(func(ctx context.Context, request *v1beta1.PlanAction, parent, _ *plan) error {
		return p.apply(ctx, parent, request.Spec.Reason, func(act approval.Act, _ bool) error {
			if parent.Status.Approval.Required {
				if err := p.Roles.Require(ctx, access.To("cancel", "protectionplans").At(access.Owner)); err != nil {
					return err
				}
			}
			return approval.Cancel(parent, act)
		})
	})
}

// Reactivate serves protectionplans/reactivate.
func (p Plans) Reactivate() rest.Storage {
	return p.planAction(func(ctx context.Context, request *v1beta1.PlanAction, parent, _ *plan) error {
		// A namespace may have been excluded, or a category removed, since the plan ended.
		against, err := p.Cluster.ForPlans(ctx)
		if err != nil {
			return err
		}
		if errs := validation.Plan(&parent.Spec, against); len(errs) > 0 {
			return apierrors.NewInvalid(v1beta1.GroupVersion.WithKind("ProtectionPlan").GroupKind(), parent.Name, errs)
		}
		return p.apply(ctx, parent, request.Spec.Reason, func(act approval.Act, needed bool) error {
			return approval.Reactivate(parent, act, needed)
		})
	})
}

func (p Plans) planAction(act func(context.Context, *v1beta1.PlanAction, *plan, *plan) error) rest.Storage {
	return &verb[*plan, *v1beta1.PlanAction]{
		parents: p.Store,
		kind:    "PlanAction",
		empty:   func() *v1beta1.PlanAction { return &v1beta1.PlanAction{} },
		show: func(_ context.Context, parent *plan, answer *v1beta1.PlanAction) error {
			answer.Status = v1beta1.PlanActionStatus{Phase: parent.Status.Phase, Reason: parent.Status.Reason}
			return nil
		},
		validate: validatePlanAction,
		act:      act,
		advise: func(ctx context.Context, _ *v1beta1.PlanAction, written *plan) {
			if !approval.Canceled(written) {
				p.Advisor.Warn(ctx, written)
			}
		},
		columns: []string{"Phase", "Reason"},
		cells:   func(a *v1beta1.PlanAction) []any { return []any{a.Status.Phase, a.Status.Reason} },
	}
}

func validatePlanAction(request *v1beta1.PlanAction) field.ErrorList {
	const wholePlan = "this acts on the whole plan; to narrow a plan, edit its spec.scope"
	errs := validateRemark("reason", request.Spec.Reason)
	if request.Spec.Namespace != "" {
		errs = append(errs, field.Forbidden(specPath.Child("namespace"), wholePlan))
	}
	if request.Spec.Release != "" {
		errs = append(errs, field.Forbidden(specPath.Child("release"), wholePlan))
	}
	return errs
}

func (p Plans) apply(ctx context.Context, parent *plan, comment string, decision func(act approval.Act, needed bool) error) error {
	act := approval.Act{User: store.Caller(ctx), Time: time.Now(), Comment: comment}
	act.Aliases = p.Roles.Directory().Aliases(act.User)
	needed, err := p.sync(ctx, parent, act.Time)
	if err != nil {
		return err
	}
	if err := decision(act, needed); err != nil {
		return err
	}
	// Set Ready to false, so that kubectl wait blocks until the controllers have acted.
	// A decision does not change metadata.generation, so nothing else shows that the status is out of date.
	apimeta.SetStatusCondition(&parent.Status.Conditions, metav1.Condition{
		Type: meta.ReadyCondition, Status: metav1.ConditionFalse, ObservedGeneration: parent.Generation,
		Reason: meta.ProgressingReason, Message: "The controllers have yet to act on a decision",
	})
	return nil
}

func (p Plans) sync(ctx context.Context, parent *plan, now time.Time) (needed bool, err error) {
	resolved, err := p.Scopes.Resolve(ctx, &parent.Spec)
	if err != nil {
		return false, err
	}
	if approval.NeverSynced(parent) { // The controllers have not seen it yet.
		approval.Adopt(parent)
	}
	approval.Sync(parent, resolved.NeedsApproval, now)
	return resolved.NeedsApproval, nil
}
