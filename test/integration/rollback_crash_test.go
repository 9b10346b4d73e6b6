package integration

import (
	"context"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A tripwire is a webhook that sees each write of the controllers for one application, dry-runs too,
// and calls a function before it lets one of them through.
type tripwire struct {
	countdown atomic.Int32
	trip      atomic.Pointer[func()]
}

func (w *tripwire) before(write int, do func()) {
	w.trip.Store(&do)
	w.countdown.Store(int32(write))
}

func newTripwire(a app) *tripwire {
	w := &tripwire{}
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		if w.countdown.Add(-1) == 0 {
			(*w.trip.Load())()
		}
		return admission.Allowed("")
	})})
	bundle := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	a.apply(fmt.Sprintf(`{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingWebhookConfiguration, metadata: {name: %s}, webhooks: [{
		name: tripwire.example.com, admissionReviewVersions: [v1], sideEffects: None, timeoutSeconds: 30, clientConfig: {url: %q, caBundle: %s},
		rules: [{apiGroups: ["*"], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: ["*/*"], scope: Namespaced}],
		matchConditions: [{name: ours, expression: 'request.userInfo.username == %q && (request.namespace == %q || request.?name.orValue("") == %[1]q)'}]}]}`,
		a.name, server.URL, toJSON(a.t, bundle), controllers, a.namespace))
	a.t.Cleanup(func() {
		a.do("delete validatingwebhookconfiguration " + a.name)
		server.Close()
	})
	eventually(a.t, func(c *assert.CollectT) {
		a.synced()
		assert.Negative(c, w.countdown.Load())
	})
	return w
}

func TestARollbackSurvivesACrashAtEachOfItsWrites(t *testing.T) {
	installGitOpsCRDs(t)
	a := newApp(t)
	// With no pods, nothing else has the controllers write the application's status.
	a.apply(strings.Replace(a.manifests(), "replicas: 2", "replicas: 0", 1))
	a.do("label deploy web kustomize.toolkit.fluxcd.io/name=shop kustomize.toolkit.fluxcd.io/namespace=" + a.namespace)
	a.hasReason("Published", "Created")
	wire := newTripwire(a)

	// The start, two dry-runs, the hold, two writes with their handovers, and the end.
	for write := 1; write <= 9; write++ {
		snapshots := a.synced().Status.Snapshots
		a.do(editConfig)
		a.changes("erin", setImage)
		a.synced()
		killed := make(chan struct{})
		wire.before(write, func() {
			box.Controllers.Kill()
			close(killed)
		})
		id := a.askRollback(a.by("dan"), `{"snapshotID":"`+snapshots[len(snapshots)-1].ID+`"}`, "").Rollback.ID
		<-killed
		kubectl(t, home).do("delete lease telark-controllers") // Or the next leader waits for it to run out.
		require.NoError(t, box.Controllers.Start(t.Context()))

		record := a.rollbackEnds(id, v1alpha1.RollbackSuccess)
		assert.Equal(t, []string{"updated", "updated"}, []string{outcomes(record)["Deployment/web"], outcomes(record)["ConfigMap/settings"]}, write)
		assert.Equal(t, "web:v1", a.do(getImage), write)
		assert.Equal(t, "dan", a.entryOf(record).ChangedBy, write)
		a.resumes()
	}
}

func TestAbortStopsARollbackThatHasStarted(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.do(editConfig)
	a.changes("erin", setImage)
	a.do("rollout status deploy/web")
	wire := newTripwire(a)
	a.isHealthyAt(a.synced().Status.History.Generation)

	wire.before(2, func() { a.by("erin").do(a.action("rollback", `{"abort":true}`)) })
	record := a.rollsBack(toFirst, v1alpha1.RollbackAborted)
	assert.Equal(t, "skipped", outcomes(record)["Deployment/web"])
	assert.Equal(t, "web:v2", a.do(getImage))
}
