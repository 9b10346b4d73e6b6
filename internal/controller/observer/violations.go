package observer

import (
	"cmp"
	"context"
	"slices"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/admission"
	"k8s.io/apiserver/pkg/authentication/user"

	"github.com/telark/apiserver/internal/freeze/verdict"
	"github.com/telark/apiserver/internal/history/change"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// A judgement is one write, with the plans' verdicts on it.
type judgement struct {
	request  *admissionv1.AdmissionRequest
	at       time.Time
	subject  *unstructured.Unstructured
	sides    [2]runtime.Object
	verdicts []verdict.Verdict
}

// judge evaluates the plans for a write. The mutating webhook cannot learn the real verdict, because validating admission
// policies run after it.
func (o *Observer) judge(ctx context.Context, plans []v1alpha1.ProtectionPlan, request *admissionv1.AdmissionRequest, at time.Time) (j judgement, err error) {
	if j.request, j.at = request, at; len(plans) == 0 {
		return j, nil
	}
	for i, side := range []runtime.RawExtension{request.OldObject, request.Object} {
		if len(side.Raw) > 0 {
			j.subject = &unstructured.Unstructured{}
			if j.sides[i], err = j.subject, j.subject.UnmarshalJSON(side.Raw); err != nil {
				return j, err
			}
		}
	}
	j.verdicts, err = o.Judge.Judge(ctx, plans, j.by(&user.DefaultInfo{Name: request.UserInfo.Username, Groups: request.UserInfo.Groups}))
	return j, err
}

func (j judgement) by(writer user.Info) admission.Attributes {
	r := j.request
	return admission.NewAttributesRecord(j.sides[1], j.sides[0], schema.GroupVersionKind(r.Kind), r.Namespace, r.Name,
		schema.GroupVersionResource(r.Resource), r.SubResource, admission.Operation(r.Operation), nil, false, writer)
}

// repeatsDeletion recognizes the second time that kube-apiserver admits one graceful deletion.
func (j judgement) repeatsDeletion() bool {
	return j.request.Operation == admissionv1.Delete && j.subject != nil && j.subject.GetDeletionTimestamp() != nil
}

// recordViolations leaves the writes that used an exception to the validating webhook, which sees only those that passed.
func (o *Observer) recordViolations(ctx context.Context, plans []v1alpha1.ProtectionPlan, j judgement) error {
	for _, v := range j.verdicts {
		if v.Exception == "" {
			o.recordViolation(j, v)
		}
	}
	writer := j.request.UserInfo.Username
	if len(plans) == 0 || !o.Judge.Platform().IsController(writer) || j.repeatsDeletion() {
		return nil
	}
	unexempt, err := o.Judge.Judge(ctx, plans, j.by(&user.DefaultInfo{Name: change.Unknown}))
	for _, v := range unexempt {
		if !slices.ContainsFunc(j.verdicts, func(own verdict.Verdict) bool { return own.Plan.Name == v.Plan.Name }) {
			o.Violations.Count(v.Plan, writer)
		}
	}
	return err
}

func (o *Observer) recordViolation(j judgement, v verdict.Verdict) {
	if !v.Refused && (j.repeatsDeletion() || o.retries.repeats(v.Plan.Name, j)) {
		return
	}
	request := j.request
	o.Violations.Record(v.Plan, v1beta1.Attempt{
		User: request.UserInfo.Username, Operation: string(request.Operation), Subresource: request.SubResource,
		Object: v1alpha1.ResourceRef{Namespace: request.Namespace, Kind: o.kindOf(request), Name: cmp.Or(j.subject.GetName(), request.Name, j.subject.GetGenerateName()+"*")},
		Rule:   v.Rule, Outcome: outcomeOf(v), Exception: v.Exception, Repair: v.Repair, HelmRelease: releaseLosing(request, j.subject),
	})
}

// kindOf returns the kind of the written object. A scale and a connection are recorded under their object's kind.
func (o *Observer) kindOf(request *admissionv1.AdmissionRequest) string {
	if request.SubResource == "scale" || request.Operation == admissionv1.Connect {
		if kind, err := o.Mapper.KindFor(schema.GroupVersionResource(request.Resource)); err == nil {
			return kind.Kind
		}
	}
	return request.Kind.Kind
}

func outcomeOf(v verdict.Verdict) v1beta1.Outcome {
	switch {
	case v.Exempt:
		return v1beta1.OutcomeExempt
	case v.Repair != "":
		return v1beta1.OutcomeAllowed
	case v.Exception != "":
		return v1beta1.OutcomeExcepted
	case v.Refused:
		return v1beta1.OutcomeRefused
	default:
		return v1beta1.OutcomeAudited
	}
}
