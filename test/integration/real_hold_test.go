package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestRealHelmController(t *testing.T) { underAHold(t, startHelmController(t)) }

func TestRealArgoCDThatImpersonatesAndTracksByLabel(t *testing.T) {
	argo := startArgoCD(t, `application.sync.impersonation.enabled: "true", application.resourceTrackingMethod: label`)
	argo.variants = []string{"retrying", "server-side-diff", "replace"}
	argo.impersonates = true
	underAHold(t, argo)
}

func underAHold(t *testing.T, tool tool) {
	s := gitOpsSuite{startGitServer(t), tool}
	for _, variant := range tool.variants {
		t.Run("a rollback holds, and leaves nothing behind after resume/"+variant, func(t *testing.T) {
			t.Parallel()
			s.nextDeploy(t, variant)
		})
	}
}

// version is a release with an annotation, a variable, a ConfigMap and a key in another that no other version has.
func (a app) version(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: only-" + name + "}\n---\n" + strings.NewReplacer(
		"envFrom: [", "envFrom: [{configMapRef: {name: only-"+name+"}}, ",
		"name: PLAIN", "name: ONLY_"+name,
		"data: {colour: blue}", "data: {colour: blue, only-"+name+": x}",
		"kind: Deployment\nmetadata: {name: web}", "kind: Deployment\nmetadata: {name: web, annotations: {only-"+name+": x}}",
	).Replace(a.release("web:"+name))
}

// runsOnly waits for a version, and wants no field of the others.
func (a app) runsOnly(version string) {
	a.t.Helper()
	a.awaits(getImage, "web:"+version)
	variables := "get deploy web -o jsonpath={.spec.template.spec.containers[0].env[*].name}"
	assert.ElementsMatch(a.t, []string{"ONLY_" + version, "PASSWORD"}, strings.Fields(a.do(variables)))
	assert.JSONEq(a.t, `{"colour":"blue","only-`+version+`":"x"}`, a.do("get configmap settings -o jsonpath={.data}"))
	annotations := a.do("get deploy web -o jsonpath={.metadata.annotations}")
	for _, other := range []string{"v1", "v2", "v3"} {
		assert.Equal(a.t, other == version, strings.Contains(annotations, `"only-`+other+`"`), "only-%s in %s", other, annotations)
	}
}

// hasOnly also wants no object of the others. A Kustomization is the exception: a rollback prunes none of its
// objects, and it does not prune one that a rollback has brought back.
func (s gitOpsSuite) hasOnly(a app, version string) {
	a.t.Helper()
	a.runsOnly(version)
	eventually(a.t, func(c *assert.CollectT) {
		listed := a.do("get configmaps -o name")
		assert.Contains(c, listed, "/only-"+version)
		if s.tool.resource != "kustomization" {
			assert.Equal(c, 1, strings.Count(listed, "/only-"), listed)
		}
	})
}

func (s gitOpsSuite) nextDeploy(t *testing.T, variant string) {
	a := newApp(t)
	if s.tool.impersonates {
		a.do("create rolebinding deployer --clusterrole=cluster-admin --serviceaccount=" + a.namespace + ":deployer")
	}
	d := s.follow(t, s.tool, a.namespace, variant, s.tool.folder(a.version("v1")))
	a.isHealthyAt(1)
	revision := d.push(s.tool.folder(a.version("v2")))
	d.isInSync(revision)
	log := a.synced().Status.History.ChangeLog // A slow sync makes several entries.
	entry := log[slices.IndexFunc(log, func(e v1alpha1.ChangeLogEntry) bool { return strings.Contains(e.Summary, "web:v2") })]
	if s.tool.impersonates {
		assert.Equal(t, "system:serviceaccount:"+a.namespace+":deployer", entry.ChangedBy)
	} else {
		assert.Contains(t, entry.Revision, revision[:12])
	}

	restored := a.entryOf(a.rollsBack(`{"generation":1,"prune":true}`, v1alpha1.RollbackSuccess)).Generation
	s.tool.meetsHold(d)
	s.hasOnly(a, "v1")
	a.resumes()
	s.hasOnly(a, "v2")
	d.isInSync(revision)

	// This time Git moves on during the hold.
	a.synced()
	a.entryOf(a.rollsBack(fmt.Sprintf(`{"generation":%d,"prune":true}`, restored), v1alpha1.RollbackSuccess))
	revision = d.push(s.tool.folder(a.version("v3")))
	s.tool.meetsHold(d)
	s.hasOnly(a, "v1")
	a.resumes()
	d.isInSync(revision)
	s.hasOnly(a, "v3")
}
