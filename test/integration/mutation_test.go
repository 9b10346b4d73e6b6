package integration

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAMutatingWebhookCostsNoAuthorAndNoRollback(t *testing.T) {
	t.Parallel()
	besideAMutator(t, startMutator)
}

func startMutator(a app) {
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(mutateLikeKyverno)})
	a.t.Cleanup(server.Close)
	authority := base64.StdEncoding.EncodeToString(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	// The name puts it after the observer. Kyverno comes before it.
	name := unique("z-mutator")
	a.apply(`{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: ` + name + `}, webhooks: [{
		name: mutator.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {url: "` + server.URL + `", caBundle: ` + authority + `},
		namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ` + a.namespace + `}},
		rules: [{apiGroups: ["", apps], apiVersions: [v1], resources: [deployments, services], operations: [CREATE, UPDATE]}]}]}`)
	a.t.Cleanup(func() { a.do("delete mutatingwebhookconfiguration " + name) })
}

// mutateLikeKyverno does what testdata/kyverno-mutations.yaml does.
func mutateLikeKyverno(_ context.Context, request admission.Request) admission.Response {
	var obj metav1.Object = &corev1.Service{}
	if request.Kind.Kind == "Deployment" {
		obj = &appsv1.Deployment{}
	}
	_ = json.Unmarshal(request.Object.Raw, obj)
	obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{"cost-centre": "shop"}))
	if deployment, ok := obj.(*appsv1.Deployment); ok {
		pod := &deployment.Spec.Template.Spec
		pod.Containers[0].Image = "mirror/" + strings.TrimPrefix(pod.Containers[0].Image, "mirror/")
		if len(pod.Containers) == 1 {
			pod.Containers = append(pod.Containers, corev1.Container{Name: "proxy", Image: "mirror/proxy:v1"})
		}
		if !strings.HasPrefix(request.UserInfo.Username, "system:serviceaccount:kube-system:") {
			metav1.SetMetaDataAnnotation(&deployment.ObjectMeta, "example.com/request", string(request.UID))
		}
	}
	mutated, _ := json.Marshal(obj)
	return admission.PatchResponseFromRaw(request.Object.Raw, mutated)
}

// besideAMutator has the mutations begin after an application's first snapshot.
func besideAMutator(t *testing.T, begin func(app)) {
	a := deployApp(t)
	begin(a)
	for _, text := range []string{"mirror/proxy:v1", "mirror/web:v1"} {
		a.awaits("annotate deploy web a=b --dry-run=server -o json", text)
	}
	a.awaits("annotate service web a=b --dry-run=server -o json", "cost-centre")

	assert.Equal(t, "erin", a.changes("erin", setImage).ChangedBy)
	assert.Equal(t, "frank", a.changes("frank", "annotate service web note=x").ChangedBy)
	assert.Equal(t, "grace", a.changes("grace", "set image deploy/web server=web:v3").ChangedBy)

	for _, c := range []struct{ to, image, saying string }{
		{`{"generation":2}`, "mirror/web:v2", "example.com/request"},
		{toFirst, "mirror/web:v1", "containers[server].image"},
	} {
		record := a.rollsBack(c.to, v1alpha1.RollbackSuccess)
		assert.Equal(t, c.image, a.do(getImage))
		assert.Regexp(t, `"name":"web"[^}]*admission changed the write[^}]*`+regexp.QuoteMeta(c.saying), toJSON(t, record.Results))
		assert.Equal(t, "dan", a.entryOf(record).ChangedBy)
		status := a.synced().Status
		assert.Equal(t, record.ID, status.History.ChangeLog[len(status.History.ChangeLog)-1].RollbackID, "nothing is recorded after it")
		assert.Equal(t, "Restored", reasonOf(status.Conditions, "RollbackReverted"))
	}
	// The stamp is all that still differs from that snapshot.
	a.changes("erin", "set image deploy/web server=web:v4")
	latest := fmt.Sprintf(`{"generation":%d}`, a.synced().Status.History.Generation)
	a.changes("erin", "annotate deploy web example.com/request=mine --overwrite")
	assert.Contains(t, a.rollsBack(latest, v1alpha1.RollbackFailed).Error, "nothing would change")
}

func TestAHelmReleaseGoesBackWholeBesideAMutatingWebhook(t *testing.T) {
	t.Parallel()
	a, chart := newApp(t), t.TempDir()
	startMutator(a)
	a.awaits("create deploy probe --image=web:v1 --dry-run=server -o json", "mirror/web:v1")
	require.NoError(t, os.CopyFS(chart, fstest.MapFS{
		"Chart.yaml":         {Data: []byte("{apiVersion: v2, name: web, version: 1.0.0}")},
		"templates/app.yaml": {Data: []byte(strings.Replace(a.manifests(), "web:v1", `"web:{{ .Values.tag }}"`, 1))},
	}))
	helm := func(args ...string) string {
		out, err := box.Command(t.Context(), "helm", append(args, "--namespace", a.namespace)...).CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	helm("install", "web", chart, "--set", "tag=v1")
	a.isHealthyAt(1)
	a.records(func() { helm("upgrade", "web", chart, "--set", "tag=v2") })

	assert.Contains(t, strings.Join(a.rollsBack(toFirst, v1alpha1.RollbackSuccess).Notes, " "), "with the chart and the values of the restored state")
	assert.Contains(t, helm("get", "values", "web"), "tag: v1")
	assert.NotContains(t, helm("get", "manifest", "web"), "mirror")
}
