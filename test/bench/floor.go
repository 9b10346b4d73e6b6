package main

import (
	"bytes"
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http/httptest"
	"time"

	"gomodules.xyz/jsonpatch/v2"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The floor is what Kubernetes itself takes for the least that would do a job, with hand-made objects and none of Telark's code.

// A floorPart puts some of those objects on the bare cluster, until remove is called.
type floorPart func() (remove func())

// withFloor measures a row again, with the floor as its baseline.
func (b *bench) withFloor(r row, compare func() row, parts ...floorPart) row {
	if len(parts) == 0 {
		return r
	}
	for _, part := range parts {
		defer part()()
	}
	b.pause(2 * time.Second) // kube-apiserver loads policies once a second.
	again := compare()
	return r.against(again.Value / *again.Baseline)
}

var onDeployments = admissionv1.RuleWithOperations{
	Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
	Rule:       admissionv1.Rule{APIGroups: []string{"apps"}, APIVersions: []string{"v1"}, Resources: []string{"deployments"}},
}

// policyByHand creates the smallest admission policy that a person would write for one namespace.
func (b *bench) policyByHand(c *cluster, namespace, expression string) error {
	return b.createPolicy(c, namespace, map[string]string{corev1.LabelMetadataName: namespace}, expression)
}

func (b *bench) createPolicy(c *cluster, name string, namespaces map[string]string, expression string, conditions ...admissionv1.MatchCondition) error {
	named := metav1.ObjectMeta{Name: name, Labels: map[string]string{"by": "hand"}}
	return errors.Join(
		c.Create(b.ctx, &admissionv1.ValidatingAdmissionPolicy{ObjectMeta: named, Spec: admissionv1.ValidatingAdmissionPolicySpec{
			MatchConstraints: &admissionv1.MatchResources{
				NamespaceSelector: &metav1.LabelSelector{MatchLabels: namespaces},
				ResourceRules:     []admissionv1.NamedRuleWithOperations{{RuleWithOperations: onDeployments}},
			},
			MatchConditions: conditions,
			Validations:     []admissionv1.Validation{{Expression: expression, Reason: new(metav1.StatusReasonForbidden)}},
		}}),
		c.Create(b.ctx, &admissionv1.ValidatingAdmissionPolicyBinding{ObjectMeta: named, Spec: admissionv1.ValidatingAdmissionPolicyBindingSpec{
			PolicyName: name, ValidationActions: []admissionv1.ValidationAction{admissionv1.Deny},
		}}))
}

func (b *bench) removePolicies() {
	byHand := client.MatchingLabels{"by": "hand"}
	check(errors.Join(
		b.bare.DeleteAllOf(b.ctx, &admissionv1.ValidatingAdmissionPolicyBinding{}, byHand),
		b.bare.DeleteAllOf(b.ctx, &admissionv1.ValidatingAdmissionPolicy{}, byHand)))
}

// policiesByHand refuses the frozen image in each of some namespaces. With its test as a match condition, an allowed
// write costs the least.
func (b *bench) policiesByHand(from, to int) (remove func()) {
	frozen := admissionv1.MatchCondition{Name: "frozen", Expression: `object.spec.template.spec.containers.exists(c, c.image.endsWith(":frozen"))`}
	b.each(from, to, func(i int) error {
		name := fmt.Sprint("ns-", i)
		return b.createPolicy(b.bare, name, map[string]string{corev1.LabelMetadataName: name}, "false", frozen)
	})
	return b.removePolicies
}

// freezeByHand refuses every write but the admin's in the namespaces with some labels.
func (b *bench) freezeByHand(labels map[string]string) (remove func()) {
	check(b.createPolicy(b.bare, "freeze", labels, "false", admissionv1.MatchCondition{Name: "not-exempt", Expression: `request.userInfo.username != "admin"`}))
	return b.removePolicies
}

// webhookByHand adds a mutating webhook that only stamps each write with the time, as the observer must.
func (b *bench) webhookByHand() (remove func()) {
	target, stop := serveWebhook(func(_ context.Context, request admission.Request) admission.Response {
		now := time.Now().UTC().Format(time.RFC3339)
		if bytes.Contains(request.Object.Raw, []byte(`"example.com/at":"`+now)) {
			return admission.Allowed("")
		}
		return admission.Patched("", jsonpatch.NewOperation("add", "/metadata/annotations/example.com~1at", now))
	})
	webhook := &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "stamp"}, Webhooks: []admissionv1.MutatingWebhook{{
		Name: "stamp.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
		Rules: []admissionv1.RuleWithOperations{onDeployments}, ClientConfig: target,
	}}}
	for _, name := range []string{covered, uncovered} { // The patch needs the annotations to exist.
		check(b.bare.Patch(b.ctx, workload(name, "web", ""), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"annotations":{"example.com/at":""}}}`))))
	}
	check(b.bare.Create(b.ctx, webhook))
	return func() {
		check(b.bare.Delete(b.ctx, webhook))
		b.pause(time.Second)
		stop()
	}
}

func serveWebhook(handle admission.HandlerFunc) (_ admissionv1.WebhookClientConfig, stop func()) {
	server := httptest.NewTLSServer(&admission.Webhook{Handler: handle})
	return admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})}, server.Close
}

// storeByHand times the writes that discovery cannot do without: an Application, a Secret of a snapshot's size, and a status.
func (b *bench) storeByHand(count int) (seconds float64) {
	var model v1alpha1.Application
	_, name := appName(0)
	check(b.telark.Get(b.ctx, client.ObjectKey{Namespace: home, Name: name}, &model))
	b.calm()
	start := time.Now()
	b.each(0, count, func(i int) error {
		named := metav1.ObjectMeta{Namespace: home, Name: fmt.Sprint("by-hand-", i)}
		app, snapshot := &v1alpha1.Application{ObjectMeta: named, Spec: model.Spec}, make([]byte, model.Status.Snapshots[0].Size)
		err := errors.Join(b.bare.Create(b.ctx, app), b.bare.Create(b.ctx, &corev1.Secret{ObjectMeta: named, Data: map[string][]byte{"snapshot": snapshot}}))
		model.Status.DeepCopyInto(&app.Status)
		return errors.Join(err, b.bare.Status().Update(b.ctx, app))
	})
	return time.Since(start).Seconds()
}
