package integration

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/util/retry"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// withRights is an application whose Role, binding and budget have no label.
const withRights = `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: "web:reader"}, rules: [{apiGroups: [""], resources: [configmaps], verbs: [list]}]}
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: web}, roleRef: {kind: Role, name: "web:reader"}, subjects: [{kind: ServiceAccount, name: web}]}
{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}, spec: {minAvailable: 1, selector: {matchLabels: {app: APP}}}}
{apiVersion: v1, kind: ServiceAccount, metadata: {name: web}}
{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {selector: {matchLabels: {app: APP}},
  template: {metadata: {labels: {app: APP}}, spec: {serviceAccountName: web, containers: [{name: a, image: a}]}}}}`

// It runs alone, because other tests use the CRD at the version that it ends with.
func TestARouteJoinsAndComesBackWhicheverVersionIsServed(t *testing.T) {
	a := deployApp(t)
	a.by(controllers).do("delete crd tcproutes.gateway.networking.k8s.io --ignore-not-found") // An earlier test's freeze may linger.
	installCRD(t, "gateway.networking.k8s.io", "v1alpha2", "TCPRoute", "tcproutes")
	entry := a.records(func() {
		a.by("dan").apply(`{apiVersion: gateway.networking.k8s.io/v1alpha2, kind: TCPRoute, metadata: {name: web}, spec: {rules: [{backendRefs: [{name: web, port: 80}]}]}}`)
	})
	assert.Equal(t, []string{"TCPRoute web was added.", "dan"}, []string{entry.Summary, entry.ChangedBy})

	a.do(`patch crd tcproutes.gateway.networking.k8s.io --type=json -p '[{"op":"copy","from":"/spec/versions/0","path":"/spec/versions/1"},
		{"op":"replace","path":"/spec/versions/0/name","value":"v1"},
		{"op":"replace","path":"/spec/versions/1/served","value":false},{"op":"replace","path":"/spec/versions/1/storage","value":false}]'`)
	route := "/apis/gateway.networking.k8s.io/v1/namespaces/" + a.namespace + "/tcproutes/web"
	a.awaits("get --raw "+route, "backendRefs")
	assert.Equal(t, "TCPRoute web was deleted.", a.changes("erin", "delete --raw "+route).Summary)

	assert.Equal(t, "created", outcomes(a.rollsBack(`{"generation":2}`, v1alpha1.RollbackSuccess))["TCPRoute/web"])
	assert.Contains(t, a.do("get --raw "+route), `"port":80`)
}

func TestKindsThatJoinThroughAnUpgradeMakeNoEntry(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.creates("dan", withRights)
	first := a.isHealthyAt(1).Status

	// Leave the status as an earlier release stored it, and let the Deployment differ from what it recorded.
	isNew := func(object string) bool {
		return strings.Contains(object, "Role") || strings.Contains(object, "Budget")
	}
	require.NoError(t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		earlier := a.stored()
		earlier.Status.InventoryVersion = 0
		maps.DeleteFunc(earlier.Status.Fingerprints, func(object, _ string) bool { return isNew(object) })
		earlier.Status.Installations[0].Objects = slices.DeleteFunc(earlier.Status.Installations[0].Objects, isNew)
		deployment := a.namespace + "/Deployment/web"
		earlier.Status.Fingerprints[deployment] = strings.Replace(first.Fingerprints[deployment], "/1", "/2", 1)
		return clientAs(t, controllers).Status().Update(t.Context(), earlier)
	}))
	adopted := a.isHealthyAt(2).Status
	assert.Equal(t, "Deployment web: replicas changed from 2 to 1.", adopted.History.ChangeLog[1].Summary)
	assert.Equal(t, first.Fingerprints, adopted.Fingerprints)

	entry := a.records(func() {
		a.creates("erin", `{apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: more, labels: {app: APP}}}`)
	})
	assert.Equal(t, []string{"Role more was added.", "erin"}, []string{entry.Summary, entry.ChangedBy})
}
