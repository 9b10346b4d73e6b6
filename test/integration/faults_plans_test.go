package integration

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/freeze/approval"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// A planWorker is the only writer of one plan. Every version of it refuses the tag frozen, and a tag
// with the version's number, by which a policy shows which version it enforces.
type planWorker struct {
	*storm
	plan             plan
	namespace        string
	author, approver client.Client

	sent, edited int
	// reviewed holds the versions for which an approval was sent, whether or not an answer came.
	reviewed map[int]bool
	// decided holds the remarks of the latest acknowledged decisions. The status keeps more than these.
	decided []string
}

func (s *storm) newPlanWorker() *planWorker {
	w := &planWorker{storm: s, namespace: newNamespace(s.t), author: clientAs(s.t, author), approver: clientAs(s.t, approver), reviewed: map[int]bool{0: true}}
	spec := inProduction(planSpec(w.namespace))
	spec.Policies = []v1alpha1.PlanPolicy{{TemplateID: v1alpha1.BlockImageTags, Params: &v1alpha1.PolicyParams{Tags: []string{"frozen", "v0"}}}}
	w.plan = freeze(s.t, spec)
	return w
}

func (w *planWorker) read(ctx context.Context) (*v1alpha1.ProtectionPlan, error) {
	var plan v1alpha1.ProtectionPlan
	return &plan, admin.Get(ctx, client.ObjectKey{Namespace: home, Name: w.plan.name}, &plan)
}

var versionTag = regexp.MustCompile(`"v(\d+)"`)

func versionIn(text string) int {
	version, _ := strconv.Atoi(versionTag.FindStringSubmatch(text)[1])
	return version
}

func (w *planWorker) step(ctx context.Context, random *rand.Rand) {
	plan, err := w.read(ctx)
	if err != nil {
		return
	}
	w.checkDecisions(plan)
	w.checkPolicies(ctx)
	w.sent++
	served, remark := (*v1beta1.ProtectionPlan)(plan), fmt.Sprint("decision-", w.sent)
	decide := func(kind, subresource string, request client.Object) {
		if w.count(kind, w.approver.SubResource(subresource).Create(ctx, served, request)) {
			w.decided = append(w.decided, remark)
		}
	}
	switch roll := random.IntN(20); {
	case approval.Canceled(plan) && roll < 6:
		w.count("reactivate", w.author.SubResource("reactivate").Create(ctx, served, &v1beta1.PlanAction{}))
	case roll < 2:
		patch := fmt.Appendf(nil, `[{"op":"replace","path":"/spec/policies/0/params/tags/1","value":"v%d"}]`, w.sent)
		if w.count("edit", w.author.Patch(ctx, served, client.RawPatch(types.JSONPatchType, patch))) {
			w.edited = w.sent
		}
	case roll < 6 && plan.Status.Approval.State == v1alpha1.ApprovalPending:
		w.reviewed[versionIn(toJSON(w.t, plan.Spec.Policies))] = true
		decide("approve", "approve", &v1beta1.PlanApproval{Spec: v1beta1.PlanApprovalSpec{Decision: v1beta1.DecisionApprove, Digest: approval.Digest(&plan.Spec), Comment: remark}})
	case roll == 6:
		decide("exception", "exceptions", &v1beta1.PlanException{Spec: v1beta1.PlanExceptionSpec{User: "dave", Duration: "2s", Reason: remark}})
	case roll == 7 && meta.IsStatusConditionTrue(plan.Status.Conditions, v1alpha1.ConditionActive):
		if w.count("cancel", w.approver.SubResource("cancel").Create(ctx, served, &v1beta1.PlanAction{Spec: v1beta1.ActionSpec{Reason: remark}})) {
			if after, err := w.read(ctx); err == nil && !approval.Canceled(after) {
				w.t.Errorf("lost: %s is %s after its cancellation", plan.Name, after.Status.Phase)
			}
		}
	}
}

func (w *planWorker) checkDecisions(plan *v1alpha1.ProtectionPlan) {
	if version := versionIn(toJSON(w.t, plan.Spec.Policies)); version < w.edited {
		w.t.Errorf("lost: %s is at version %d after an edit to %d", plan.Name, version, w.edited)
	}
	recorded := map[string]int{}
	for _, event := range plan.Status.Approval.History {
		recorded[event.Comment]++
	}
	for _, e := range plan.Status.Exceptions {
		recorded[e.Reason]++
	}
	for remark, times := range recorded {
		if remark != "" && times > 1 {
			w.t.Errorf("twice: %s has %s %d times", plan.Name, remark, times)
		}
	}
	// Each is looked for over several steps, in which the controllers could overwrite it.
	w.decided = slices.DeleteFunc(w.decided, func(remark string) bool {
		if recorded[remark] == 0 {
			w.t.Errorf("lost: %s lacks %s", plan.Name, remark)
		}
		step, _ := strconv.Atoi(remark[len("decision-"):])
		return w.sent-step > 15
	})
}

func (w *planWorker) policies(ctx context.Context) (*admissionv1.ValidatingAdmissionPolicyList, error) {
	var policies admissionv1.ValidatingAdmissionPolicyList
	return &policies, admin.List(ctx, &policies, client.MatchingLabels{"telark.io/protection-plan": w.plan.name})
}

func (w *planWorker) checkPolicies(ctx context.Context) {
	policies, _ := w.policies(ctx) // During an outage there is nothing to check.
	for _, policy := range policies.Items {
		if version := versionIn(policy.Spec.Validations[0].Message); !w.reviewed[version] {
			w.t.Errorf("unapproved: %s enforces version %d", policy.Name, version)
		}
	}
}

// probe sends a forbidden write between two reads of the plan. If both show the same period of being
// active, the plan said so all the while.
func (w *planWorker) probe(ctx context.Context, _ *rand.Rand) {
	before, err := w.read(ctx)
	if err != nil || !meta.IsStatusConditionTrue(before.Status.Conditions, v1alpha1.ConditionActive) {
		return
	}
	err = admin.Create(ctx, &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "probe"},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "c", Image: "web:frozen"}}},
	}, client.DryRunAll)
	if apierrors.IsForbidden(err) {
		w.count("refusal", nil)
	}
	after, readErr := w.read(ctx)
	if err == nil && readErr == nil && toJSON(w.t, before.Status.Enforced) == toJSON(w.t, after.Status.Enforced) {
		w.t.Errorf("admitted: a forbidden write, while %s said Active", before.Name)
	}
}

func (w *planWorker) finish() {
	w.checkDecisions(w.plan.stored())
	_, _ = kubectl(w.t, home).try(w.plan.action("cancel", `{"reason":"done"}`)) // It may be canceled already.
	kubectl(w.t, home).do("delete tplan " + w.plan.name)
	eventually(w.t, func(c *assert.CollectT) {
		var bindings admissionv1.ValidatingAdmissionPolicyBindingList
		policies, err := w.policies(w.t.Context())
		require.NoError(c, errors.Join(err, admin.List(w.t.Context(), &bindings, client.MatchingLabels{"telark.io/protection-plan": w.plan.name})))
		assert.Zero(c, len(policies.Items)+len(bindings.Items), "leaked: policies")
	})
}
