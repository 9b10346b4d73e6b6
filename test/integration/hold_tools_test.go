package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// An impersonator applies an application's Deployment as a tool does that acts as one of the namespace's accounts.
type impersonator struct {
	app
	client  client.Client
	manager string
	labels  map[string]string
}

func (a app) impersonatedBy(manager string, labels map[string]string) impersonator {
	return impersonator{a, clientAs(a.t, "system:serviceaccount:"+a.namespace+":deployer", "system:masters"), manager, labels}
}

func (i impersonator) deployment(image string) *unstructured.Unstructured {
	deployment := decode(i.t, strings.Replace(i.manifests(), "web:v1", image, 1))[4]
	deployment.SetNamespace(i.namespace)
	deployment.SetLabels(i.labels)
	return deployment
}

func (i impersonator) sync(image string, options ...client.ApplyOption) error {
	return i.client.Apply(i.t.Context(), client.ApplyConfigurationFromUnstructured(i.deployment(image)),
		append(options, client.FieldOwner(i.manager), client.ForceOwnership)...)
}

// releasesBadly syncs a good version, which makes the given generation, and then a bad one.
func (i impersonator) releasesBadly(good int64) {
	require.NoError(i.t, i.sync("web:v1"))
	i.isHealthyAt(good)
	i.records(func() { require.NoError(i.t, i.sync("web:v2")) })
}

func TestEachInstallationIsHeldFromAnImpersonatingToolUntilItsOwnResume(t *testing.T) {
	t.Parallel()
	installGitOpsCRDs(t)
	a, other := newApp(t), newNamespace(t)
	production := a.impersonatedBy("argocd-controller", map[string]string{"app.kubernetes.io/instance": "shop"})
	staging := app{kubectl(t, other), a.name, other}.impersonatedBy("flux-operator",
		map[string]string{"resourceset.fluxcd.controlplane.io/name": "shop", "resourceset.fluxcd.controlplane.io/namespace": other})
	production.releasesBadly(1)
	staging.releasesBadly(3)

	a.entryOf(a.rollsBack(`{"generation":1,"namespace":"`+a.namespace+`"}`, v1alpha1.RollbackSuccess))
	plugin := telark(t, "")
	plugin.exits(1, "resume "+a.name+" --in "+other, "nothing is held there; it is held in "+a.namespace+"/shop")
	a.entryOf(a.rollsBack(`{"generation":3,"namespace":"`+other+`"}`, v1alpha1.RollbackSuccess))
	for _, tool := range []impersonator{production, staging} {
		assert.ErrorContains(t, tool.sync("web:v2"), heldBack)
		assert.ErrorContains(t, tool.client.Delete(t.Context(), tool.deployment("")), heldBack, "a prune")
		assert.NoError(t, tool.sync("web:v2", client.DryRunAll))
	}
	replacing := configAs("system:serviceaccount:"+a.namespace+":deployer", "system:masters")
	replacing.UserAgent = "argocd-application-controller/v3"
	replacer, err := client.New(replacing, client.Options{Mapper: admin.RESTMapper()})
	require.NoError(t, err)
	assert.ErrorContains(t, replacer.Update(t.Context(), production.deployment("web:v2")), heldBack, "a sync with Replace=true")

	plugin.do("resume "+a.name+" --dry-run", "lifts the hold in each of", a.namespace+"/shop", other)
	plugin.do("resume "+a.name+" --in "+other, "back to GitOps in "+other+".", "It stays held in "+a.namespace+"/shop.")
	a.records(func() { require.NoError(t, staging.sync("web:v2")) })
	assert.ErrorContains(t, production.sync("web:v2"), heldBack)
	assert.Equal(t, "StillHeld", reasonOf(a.stored().Status.Conditions, "RollbackReverted"))

	plugin.exits(1, "sync "+a.name+" --in "+other+" --release shop", "no such installation", a.namespace+"/shop")
	plugin.do("sync " + a.name + " --release shop")
	assert.Equal(t, v1alpha1.Installation{Release: "shop"}, a.stored().Status.LastForceSync.Installation)

	a.resumes()
	assert.NoError(t, production.sync("web:v2"))
}
