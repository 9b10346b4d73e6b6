package observer

import (
	"context"
	"errors"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apiserver/pkg/authentication/user"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/internal/freeze/exception"
	"github.com/telark/apiserver/internal/freeze/policy"
	"github.com/telark/apiserver/internal/freeze/verdict"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An exception starts and ends a second or two after its status says so. Only kube-apiserver knows on which side a write
// falls. So a validating webhook, which runs after the native policies, records the writes that have used one.

// handlePassed serves that webhook. Kyverno is called beside it, so with that engine it must work out what has passed.
func (o *Observer) handlePassed(ctx context.Context, request admission.Request) admission.Response {
	ctx, at := context.WithoutCancel(ctx), time.Now()
	plans, plansErr := o.activePlans(ctx, request.Namespace)
	passed := func([]verdict.Verdict) bool { return true }
	if o.Judge.Platform().Engine == policy.Kyverno {
		idle := o.idleExceptions(ctx, plans, &request.AdmissionRequest)
		passed = func(verdicts []verdict.Verdict) bool {
			discount(verdicts, idle())
			return !refused(verdicts)
		}
	}
	if !slices.ContainsFunc(plans, func(plan v1alpha1.ProtectionPlan) bool { return len(heldIn(&plan, &request.AdmissionRequest)) > 0 }) {
		plans = nil
	}
	o.evaluate(ctx, request, func() {
		j, err := o.judge(ctx, plans, &request.AdmissionRequest, at)
		if passed(j.verdicts) {
			for _, v := range j.verdicts {
				if v.Exception != "" {
					o.recordViolation(j, v)
				}
			}
		}
		if err := errors.Join(plansErr, err); err != nil {
			log.FromContext(ctx).Error(err, "A write that used an exception goes unrecorded")
		}
	})
	return admission.Allowed("")
}

func refused(verdicts []verdict.Verdict) bool {
	return slices.ContainsFunc(verdicts, func(v verdict.Verdict) bool { return v.Refused })
}

// heldIn returns the writer's exceptions that the plan's policies may honor.
func heldIn(plan *v1alpha1.ProtectionPlan, request *admissionv1.AdmissionRequest) (held []v1alpha1.Exception) {
	writer := &user.DefaultInfo{Name: request.UserInfo.Username, Groups: request.UserInfo.Groups}
	for _, e := range plan.Status.Exceptions {
		if e.EndedAt == nil && exception.HeldBy(e, writer) {
			held = append(held, e)
		}
	}
	return held
}

// idleExceptions finds the writer's exceptions that do not apply yet, or no longer do, although their status has not caught
// up. It asks kube-apiserver during the request, because the answer could be another a moment later. Call its result after
// the request. If no answer comes, the write is on record only if it passes.
func (o *Observer) idleExceptions(ctx context.Context, plans []v1alpha1.ProtectionPlan, request *admissionv1.AdmissionRequest) func() []string {
	find := func(patience time.Duration, checks ...exceptionCheck) (ids []string, answered bool) {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		for i := range plans {
			for _, e := range heldIn(&plans[i], request) {
				if slices.ContainsFunc(checks, func(idle exceptionCheck) bool { return idle(ctx, &plans[i], e) }) {
					ids = append(ids, e.ID)
				}
			}
		}
		return ids, ctx.Err() == nil
	}
	ids, answered := find(time.Second, o.hasNotStarted, o.hasEnded)
	return func() []string {
		if answered {
			return ids
		}
		// An exception that has still not started had not started then. A late answer says nothing about one that has ended.
		late, _ := find(20*time.Second, o.hasNotStarted)
		return append(ids, late...)
	}
}

type exceptionCheck func(context.Context, *v1alpha1.ProtectionPlan, v1alpha1.Exception) bool

// hasNotStarted probes the old policies, which lack a new exception.
func (o *Observer) hasNotStarted(ctx context.Context, plan *v1alpha1.ProtectionPlan, e v1alpha1.Exception) bool {
	if e.AppliedAt != nil || !exception.Live(e, time.Now()) {
		return false
	}
	_, superseded, _ := o.Judge.Turnover(plan)
	return slices.ContainsFunc(superseded, func(name string) bool {
		gone, err := o.Policies.Gone(ctx, name)
		return err == nil && !gone
	})
}

// hasEnded probes the new policies, which lack an exception that is over.
func (o *Observer) hasEnded(ctx context.Context, plan *v1alpha1.ProtectionPlan, e v1alpha1.Exception) bool {
	if exception.Live(e, time.Now()) {
		return false
	}
	needed, _, _ := o.Judge.Turnover(plan)
	return slices.ContainsFunc(needed, func(rendered policy.Rendered) bool {
		if rendered.Purpose == v1alpha1.PurposeLabels {
			return false
		}
		inEffect, _ := o.Policies.InEffect(ctx, rendered)
		return inEffect
	})
}

// discount takes the idle exceptions out of the verdicts.
func discount(verdicts []verdict.Verdict, idle []string) {
	for i, v := range verdicts {
		if slices.Contains(idle, v.Exception) {
			verdicts[i].Exception, verdicts[i].Refused = "", v.Plan.Status.Mode == v1alpha1.ModeEnforce
		}
	}
}
