package inventory

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func manifestOf(t *testing.T, text string) *unstructured.Unstructured {
	t.Helper()
	manifest := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(text), &manifest.Object))
	return manifest
}

func parsed(t *testing.T, text string) *Object {
	t.Helper()
	o, err := Parser{}.ParseManifest(manifestOf(t, text))
	require.NoError(t, err)
	return o
}

func TestWhatComesAndGoesByItselfIsLeftOut(t *testing.T) {
	const ofPod = `ownerReferences: [{apiVersion: v1, kind: Pod, name: db-0}]`
	for _, c := range []struct {
		kind, metadata string
		leftOut        bool
	}{
		{Claim, "name: db-0-scratch, " + ofPod, true},
		{Claim, "name: data-db-0, " + ofPod, false},
		{ConfigMap, ofPod, true},
		{"Deployment", ofPod, false},
		{ConfigMap, `ownerReferences: [{apiVersion: example.com/v1, kind: Pod, name: a}]`, false},
		{ConfigMap, `labels: {configmap-type: high-availability}`, true},
		{Job, `annotations: {helm.sh/hook: pre-upgrade}`, true},
		{Job, `annotations: {argocd.argoproj.io/hook: PreSync}`, true},
		{Job, `annotations: {argocd.argoproj.io/hook: Skip}`, false},
		{Job, `name: migrate`, false},
		{Secret, `annotations: {helm.sh/hook: pre-install}`, false},
		{Role, `annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: "before-hook-creation,hook-succeeded"}`, true},
		{Secret, `annotations: {argocd.argoproj.io/hook: Sync, argocd.argoproj.io/hook-delete-policy: HookSucceeded}`, true},
		{Role, "name: " + strings.Repeat("a", 254), true},
	} {
		assert.Equal(t, c.leftOut, parsed(t, "{kind: "+c.kind+", metadata: {"+c.metadata+"}}").LeftOut, "%s with %s", c.kind, c.metadata)
	}
}

func TestALeaderLockIsNoPartOfAManifest(t *testing.T) {
	for text, lock := range map[string]bool{
		`{kind: ConfigMap, metadata: {annotations: {control-plane.alpha.kubernetes.io/leader: VALUE}}, data: {a: b}}`: true,
		`{kind: Service, metadata: {annotations: {control-plane.alpha.kubernetes.io/leader: VALUE}}}`:                 true,
		`{kind: ConfigMap, metadata: {annotations: {leader: VALUE, optime: VALUE}}}`:                                  true,
		`{kind: ConfigMap, metadata: {annotations: {leader: VALUE, renewTime: VALUE}}, data: {a: b}}`:                 true,
		`{kind: ConfigMap, metadata: {annotations: {ttl: VALUE}}, data: {a: b}}`:                                      false,
		`{kind: ConfigMap, metadata: {annotations: {config: VALUE}}}`:                                                 false,
		`{kind: Deployment, metadata: {annotations: {leader: VALUE}}}`:                                                false,
	} {
		before, after := parsed(t, text), parsed(t, strings.ReplaceAll(text, "VALUE", "renewed"))
		assert.Equal(t, lock, before.Digest == after.Digest, text)
		assert.Equal(t, lock, after.HoldsLock, text)
	}
}

func TestAnOlderSnapshotLosesItsPodsClaimsAndItsHooks(t *testing.T) {
	var manifests []*unstructured.Unstructured
	for line := range strings.Lines(`{kind: Deployment, metadata: {name: web}, spec: {template: {spec: {volumes: [{name: scratch, ephemeral: {}}, {name: b, persistentVolumeClaim: {claimName: web-shared-scratch}}]}}}}
{kind: PersistentVolumeClaim, metadata: {name: web-5d8f7-x2k9p-scratch}}
{kind: PersistentVolumeClaim, metadata: {name: web-shared-scratch}}
{kind: PersistentVolumeClaim, metadata: {name: web-scratch}}
{kind: PersistentVolumeClaim, metadata: {name: other-0-scratch}}
{kind: Job, metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}}}`) {
		manifests = append(manifests, manifestOf(t, line))
	}
	var kept []string
	for _, manifest := range WithoutChurn(manifests) {
		kept = append(kept, manifest.GetName())
	}
	assert.Equal(t, []string{"web", "web-shared-scratch", "web-scratch", "other-0-scratch"}, kept)
}
