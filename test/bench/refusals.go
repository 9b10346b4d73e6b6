package main

import (
	"context"
	"crypto/x509/pkix"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/internal/platform/certs"
	"github.com/telark/apiserver/test/internal/sandbox"
)

// refusals compares how fast a plan refuses a write with how fast a validating webhook does.
func (b *bench) refusals(plans int) {
	start := b.minimalWebhook
	if os.Getenv("FREEZE_OPERATOR") != "" {
		start = b.freezeOperator
	}
	target, stop := start()
	defer stop()
	webhook := &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "freeze"}, Webhooks: []admissionv1.ValidatingWebhook{{
		Name: "freeze.example.com", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
		Rules: []admissionv1.RuleWithOperations{onDeployments}, ClientConfig: target,
	}}}
	check(b.bare.Create(b.ctx, webhook))
	b.until("the webhook", 50*time.Millisecond, func() bool { return must(b.refuses(b.bare, covered)) })
	refused := func(c *cluster) func(int) {
		return func(int) {
			if err := b.setImage(c, covered, "web", frozenImage); !apierrors.IsForbidden(err) {
				check(errors.Join(errors.New("a frozen write was not refused"), err))
			}
		}
	}
	compare := func(name string) row { return b.inTurns(name, size(b, 600), refused(b.telark), refused(b.bare)) }
	faster := func(r row) row { return r.wants("faster", r.Value < *r.Baseline) }
	b.withoutObserver(func() { b.record(faster(compare("Refused write, observer off"))) })
	observed := faster(compare("Refused write, observer on"))
	check(b.bare.Delete(b.ctx, webhook))
	b.record(b.withFloor(observed, func() row { return compare(observed.Name) }, func() func() { return b.policiesByHand(0, plans) }, b.webhookByHand))
}

// minimalWebhook starts a webhook that denies every request, and does nothing else.
func (b *bench) minimalWebhook() (_ admissionv1.WebhookClientConfig, stop func()) {
	return serveWebhook(func(context.Context, admission.Request) admission.Response { return admission.Denied("frozen") })
}

const changeFreeze = `{"apiVersion": "freeze-operator.io/v1alpha1", "kind": "ChangeFreeze", "metadata": {"name": "always"}, "spec": {
  "startTime": "2020-01-01T00:00:00Z", "endTime": "2120-01-01T00:00:00Z",
  "target": {"kinds": ["Deployment"]}, "rules": {"deny": ["CREATE", "ROLL_OUT"]}}}`

// freezeOperator runs kube-freeze-operator with one freeze. The webhook's port is fixed, because it has no flag for it.
func (b *bench) freezeOperator() (_ admissionv1.WebhookClientConfig, stop func()) {
	const host, port = "127.0.0.1", "9443"
	kubectl := func(stdin string, args ...string) {
		cmd := b.bare.Command(b.ctx, "kubectl", args...)
		cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), os.Stderr
		check(cmd.Run())
	}
	kubectl("", "create", "-f", os.Getenv("FREEZE_OPERATOR_CRDS"))
	kubectl("", "wait", "--for=condition=Established", "-f", os.Getenv("FREEZE_OPERATOR_CRDS"))
	// Remove the status subresource.
	// Otherwise the operator would keep rewriting the status, and slow down its own webhook.
	kubectl("", "patch", "crd", "changefreezes.freeze-operator.io", "--type=json", "-p", `[{"op": "remove", "path": "/spec/versions/0/subresources"}]`)
	kubectl(changeFreeze, "create", "-f", "-")

	authority := must(certs.NewAuthority("bench", time.Now(), 24*time.Hour))
	pair, dir := must(authority.Issue(pkix.Name{}, host)), b.bare.Dir
	check(errors.Join(os.WriteFile(filepath.Join(dir, "tls.crt"), pair.Cert, 0o600), os.WriteFile(filepath.Join(dir, "tls.key"), pair.Key, 0o600)))
	check(must(net.Listen("tcp", net.JoinHostPort(host, port))).Close()) // Fail if another process has the port.
	operator := must(b.bare.Run(b.ctx, sandbox.Guest{
		Name: "freeze-operator", Path: os.Getenv("FREEZE_OPERATOR"), User: "freeze-operator", Port: port,
		Args: []string{"--webhook-cert-path=" + dir, "--health-probe-bind-address=0", "--api-bind-address=0", "--zap-log-level=error"},
	}))
	url := "https://" + net.JoinHostPort(host, port) + "/validate-freeze-operator-io-v1alpha1-workloads"
	return admissionv1.WebhookClientConfig{URL: &url, CABundle: authority.Cert}, operator.Stop
}
