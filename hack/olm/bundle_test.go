package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
)

func bundleOf(t *testing.T, chart string) (*bundle, error) {
	t.Helper()
	objects, err := decode([]byte("---\n" + chart))
	require.NoError(t, err)
	return newBundle(objects)
}

func TestNoObjectOfTheChartIsDroppedInSilence(t *testing.T) {
	for chart, complaint := range map[string]string{
		`{apiVersion: cert-manager.io/v1, kind: Issuer, metadata: {name: a}}`:                 "no place for the Issuer a",
		`{apiVersion: v1, kind: ServiceAccount, metadata: {name: unbound}}`:                   "no place for the ServiceAccount unbound",
		`{apiVersion: v1, kind: Service, metadata: {name: a, namespace: kube-system}}`:        "outside the release namespace",
		`{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {b: $(POD_NAMESPACE)}}`: "names the release namespace",
		`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: a},
		  roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: b}]}`: "the bundle does not know",
	} {
		_, err := bundleOf(t, chart)
		assert.ErrorContains(t, err, complaint)
	}
}

func TestRightsInTheReleaseNamespaceStayThere(t *testing.T) {
	b, err := bundleOf(t, `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: a}, rules: [{resources: [secrets], verbs: [delete]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {name: a, namespace: $(POD_NAMESPACE)},
 roleRef: {kind: ClusterRole, name: a}, subjects: [{kind: ServiceAccount, name: b}]}`)
	require.NoError(t, err)
	assert.Empty(t, b.strategy().ClusterPermissions)
	require.Len(t, b.strategy().Permissions, 1)
	assert.Equal(t, []rbacv1.PolicyRule{{Resources: []string{"secrets"}, Verbs: []string{"delete"}}}, b.strategy().Permissions[0].Rules)
}

func TestVerifyNamesChangedMissingAndExtraFiles(t *testing.T) {
	dir, generated := t.TempDir(), files{"changed": []byte("a"), "missing": []byte("b"), "same": []byte("c")}
	require.NoError(t, generated.write(dir))
	require.NoError(t, generated.verify(dir))

	require.NoError(t, files{"changed": []byte("x"), "extra": nil}.write(dir))
	require.NoError(t, os.Remove(filepath.Join(dir, "missing")))
	assert.ErrorContains(t, generated.verify(dir), "[changed extra missing]")
}
