package integration

import (
	"testing"

	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// Under multi-tenancy, Flux refuses a source in another namespace, and gives no rights to an object without an account.
func TestTheFluxExampleKeepsTheRulesOfMultiTenancy(t *testing.T) {
	t.Parallel()
	accounts := map[string]string{}
	for _, obj := range decode(t, example(t, "flux/cluster")+"\n---\n"+example(t, "flux/install")) {
		name := obj.GetKind() + " " + obj.GetName()
		spec := func(path ...string) string {
			value, _, err := unstructured.NestedString(obj.Object, append([]string{"spec"}, path...)...)
			require.NoError(t, err)
			return value
		}
		switch obj.GetKind() {
		case "Kustomization":
			assert.Empty(t, spec("sourceRef", "namespace"), name)
		case "HelmRelease":
			assert.Empty(t, spec("chart", "spec", "sourceRef", "namespace"), name)
			// The release must be the one that the Helm commands of the docs find.
			assert.Equal(t, []string{obj.GetName(), home, home}, []string{spec("releaseName"), spec("targetNamespace"), spec("storageNamespace")})
		default:
			continue
		}
		accounts[name] = obj.GetNamespace() + "/" + spec("serviceAccountName")
	}
	assert.Equal(t, map[string]string{
		"Kustomization telark":       "flux-system/kustomize-controller",
		"Kustomization telark-plans": "flux-system/telark-plans",
		"HelmRelease telark-crds":    "flux-system/helm-controller",
		"HelmRelease telark":         "flux-system/helm-controller",
	}, accounts)
}

func TestHistoryAndViolationsKnowTheAccountThatFluxImpersonates(t *testing.T) {
	installGitOpsCRDs(t)
	withValues(t, "    defaultServiceAccount: tenant\n")
	a := deployApp(t)
	account := func(name string) string { return "system:serviceaccount:" + a.namespace + ":" + name }
	const revision = "main@sha1:abc"
	a.apply(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}, status: {lastAttemptedRevision: "` + revision + `"}}`)

	track := "label deploy web kustomize.toolkit.fluxcd.io/name=shop kustomize.toolkit.fluxcd.io/namespace=" + a.namespace
	assert.Equal(t, revision, a.changes(account("tenant"), track).Revision)
	a.do(`patch kustomization shop --type=merge -p '{"spec":{"serviceAccountName":"own"}}'`)
	assert.Equal(t, revision, a.changes(account("own"), "label deploy web by=own").Revision)
	assert.Empty(t, a.changes(account("tenant"), "label deploy web by-hand=true").Revision)

	frozen := newNamespace(t)
	p := freeze(t, planSpec(frozen, v1alpha1.BlockCreate))
	_, refusal := fluxApplier(admin).Apply(t.Context(), decode(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: new, namespace: `+frozen+`}}`)[0], ssa.DefaultApplyOptions())
	require.ErrorContains(t, refusal, "dry-run failed")
	attempts := int64(0)
	// The controllers have just started, so Flux's first attempts may come before their watch.
	awaitsSubresource(p, "violations", func(c *assert.CollectT, list *v1beta1.ViolationList) {
		attempts++
		failed := metav1.Condition{Type: "Ready", Status: "False", Message: refusal.Error(), LastTransitionTime: metav1.Unix(attempts, 0)}
		a.apply(toJSON(t, map[string]any{
			"apiVersion": "kustomize.toolkit.fluxcd.io/v1", "kind": "Kustomization", "metadata": map[string]string{"name": "refused"},
			"status": map[string][]metav1.Condition{"conditions": {failed}},
		}))
		require.Len(c, list.Items, 1)
		assert.Equal(c, account("tenant"), list.Items[0].User)
	})
}
