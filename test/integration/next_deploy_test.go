package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestHelmKnowsWhatARollbackRestored(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	chart := strings.ReplaceAll(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: APP}},
  template: {metadata: {labels: {app: APP}}, spec: {containers: [{name: web, image: "{{ .Values.image }}"}, {name: "{{ .Values.sidecar }}", image: proxy}]}}}}`, "APP", a.name)
	a.helmUpgrade(chart, "--server-side=false", "--set=image=web:v1,sidecar=old")
	a.isHealthyAt(1)
	a.records(func() { a.helmUpgrade(chart, "--set=image=web:v2,sidecar=new") })

	record := a.rollsBack(toFirst, v1alpha1.RollbackSuccess)
	assert.Contains(t, strings.Join(record.Notes, "\n"), "new revision 3")
	assert.Regexp(t, `\n2 .*superseded.*\n3 .*deployed.*Rollback to 1 by Telark \(`+record.ID, a.helm("history", "web"))
	a.helmUpgrade(chart, "--reuse-values", "--set=sidecar=fixed")
	const containers = "get deploy web -o jsonpath={.spec.template.spec.containers[*].name},{.spec.template.spec.containers[0].image}"
	assert.Equal(t, "web fixed,web:v1", a.do(containers))

	var latest corev1.Secret
	require.NoError(t, admin.Get(t.Context(), client.ObjectKey{Namespace: a.namespace, Name: "sh.helm.release.v1.web.v4"}, &latest))
	latest.Labels["status"] = "pending-upgrade"
	require.NoError(t, admin.Update(t.Context(), &latest))
	record = a.rollsBack(toFirst, v1alpha1.RollbackSuccess)
	assert.Regexp(t, "helm rollback web REVISION.*revision 4 is pending-upgrade", strings.Join(record.Notes, "\n"))
	assert.NotContains(t, a.helm("history", "web"), "\n5 ")
}

func TestADeploymentThatListsAVariableTwiceComesBack(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.reading(strings.Replace(a.manifests(), `{name: PLAIN, value: "1"}`, "{name: PLAIN, value: info}\n            - {name: PLAIN, value: warn}", 1)).do("create --validate=false -f -")
	a.isHealthyAt(1)
	a.changes("erin", "delete deploy web")

	a.rollsBack(toFirst, v1alpha1.RollbackSuccess)
	var web appsv1.Deployment
	require.NoError(t, admin.Get(t.Context(), client.ObjectKey{Namespace: a.namespace, Name: "web"}, &web))
	assert.Equal(t, []corev1.EnvVar{{Name: "PLAIN", Value: "info"}, {Name: "PLAIN", Value: "warn"}}, web.Spec.Template.Spec.Containers[0].Env[:2])
}
