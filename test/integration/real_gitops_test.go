package integration

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestRealFlux(t *testing.T)   { underGitOps(t, startFlux(t), "flux/cluster") }
func TestRealArgoCD(t *testing.T) { underGitOps(t, startArgoCD(t, ""), "argocd/cluster") }

type gitOpsSuite struct {
	gitServer
	tool tool
}

func underGitOps(t *testing.T, tool tool, examples string) {
	s := gitOpsSuite{startGitServer(t), tool}
	shell{t: t}.reading(example(t, examples)).do("apply --dry-run=server --validate=strict -f -")
	t.Run("with the API server down, others sync and no plan is pruned", s.outage)
	cases := map[string]func(*testing.T){
		"a plan in Git is approved, stays in sync, and cannot be lifted from Git": s.plan,
		"a rollback holds below a parent until resume":                            s.rollback,
	}
	for _, variant := range tool.variants {
		cases["a refused commit lands after the freeze/"+variant] = func(t *testing.T) { s.refused(t, variant, false) }
		cases["a refused removal lands after the freeze/"+variant] = func(t *testing.T) { s.refused(t, variant, true) }
	}
	if tool.namespace == "argocd" {
		cases["the history has a revision for each source"] = s.severalSources
	}
	underAHold(t, tool)
	for name, run := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			run(t)
		})
	}
}

const (
	appFile, extraFile, planFile = "folder/app.yaml", "folder/extra.yaml", "folder/plan.yaml"
	extra                        = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: extra}\n"
)

// release leaves out the Ingress, which Argo CD would wait on for an address.
func (a app) release(image string) string {
	documents := slices.DeleteFunc(strings.Split(a.manifests(), "---\n"), func(d string) bool { return strings.Contains(d, "kind: Ingress") })
	return strings.Replace(strings.Join(documents, "---\n"), "web:v1", image, 1)
}

func (s gitOpsSuite) plan(t *testing.T) {
	namespace, p := newNamespace(t), newPlan(t)
	shop, spec := kubectl(t, namespace), inProduction(planSpec(namespace, v1alpha1.BlockCreate))
	spec.TagRefs = []string{}
	d := s.follow(t, s.tool, home, s.tool.variants[len(s.tool.variants)/2], map[string]string{planFile: p.manifest(spec), "folder/README": "Plans"})
	p.settles(v1alpha1.PhasePendingApproval)
	p.approve()
	version := p.settles(v1alpha1.PhaseActive).ResourceVersion
	for range 10 {
		d.reconcile(d.shell, d.name)
		d.isInSync(d.git("rev-parse", "HEAD"))
	}
	assert.Equal(t, version, p.stored().ResourceVersion)

	spec.Mode = v1alpha1.ModeAudit
	d.isInSync(d.push(map[string]string{planFile: p.manifest(spec)}))
	assert.Equal(t, "EditPending", reasonOf(p.settles(v1alpha1.PhaseActive).Status.Conditions, "Approved"))
	shop.refused(canary, p.name)

	renamed := newPlan(t)
	d.push(map[string]string{planFile: "", "folder/renamed.yaml": renamed.manifest(spec)})
	d.says("an approved plan cannot be deleted before it ends")
	shop.refused(canary, p.name)
}

func (s gitOpsSuite) refused(t *testing.T, variant string, removal bool) {
	a := newApp(t)
	d := s.follow(t, s.tool, a.namespace, variant, map[string]string{appFile: a.release("web:v1"), extraFile: extra})
	p := freeze(t, planSpec(a.namespace, v1alpha1.BlockCreate, v1alpha1.BlockUpdate, v1alpha1.BlockDelete))
	d.isInSync(d.push(nil))
	d.reconcile(d.shell, d.name)
	d.isInSync(d.git("rev-parse", "HEAD"))

	change, landed := map[string]string{appFile: a.release("web:v2")}, func() { a.awaits(getImage, "web:v2") }
	if removal {
		change, landed = map[string]string{extraFile: ""}, func() { a.awaits("get configmap extra", "NotFound") }
	}
	revision := d.push(change)
	d.says("Telark protection plan")
	d.says(s.tool.gaveUp[variant])
	assert.Equal(t, "web:v1", a.do(getImage))
	a.do("get configmap extra")

	kubectl(t, home).as(approver).do(p.action("cancel", `{"reason":"done"}`))
	t.Logf("landed %s after the cancellation", timed(landed).Round(100*time.Millisecond))
	d.isInSync(revision)
}

func (s gitOpsSuite) rollback(t *testing.T) {
	a := newApp(t)
	child, manifest := s.prepare(t, s.tool, a.namespace, s.tool.variants[0])
	child.commit(map[string]string{appFile: a.release("web:v1")})
	parent := s.follow(t, s.tool, s.tool.namespace, s.tool.variants[0], map[string]string{"folder/child.yaml": manifest})
	a.isHealthyAt(1)
	var revision string
	entry := a.records(func() { revision = child.push(map[string]string{appFile: a.release("web:v2")}) })
	assert.Contains(t, entry.Revision, revision)
	child.isInSync(revision)

	a.entryOf(a.rollsBack(toFirst, v1alpha1.RollbackSuccess))
	for range 3 {
		parent.reconcile(parent.shell, parent.name)
		child.reconcile(child.shell, child.name)
	}
	s.tool.meetsHold(child)
	assert.Equal(t, "web:v1", a.do(getImage))
	assert.Equal(t, "Restored", reasonOf(a.synced().Status.Conditions, "RollbackReverted"))

	a.resumes()
	a.awaits(getImage, "web:v2")
	child.isInSync(revision)
}

func (s gitOpsSuite) severalSources(t *testing.T) {
	a := newApp(t)
	d := s.follow(t, s.tool, a.namespace, s.tool.variants[0], map[string]string{appFile: a.release("web:v1")})
	second := newRepository(t, filepath.Join(s.root, d.name+"-extra"))
	extraRevision := second.commit(map[string]string{extraFile: extra})
	source := func(name string) string {
		return `{"repoURL":"` + s.url + "/" + name + `/.git","targetRevision":"main","path":"folder"}`
	}
	d.shell.do("patch " + d.resource + " " + d.name + ` --type=merge -p '{"spec":{"source":null,"sources":[` + source(d.name) + "," + source(d.name+"-extra") + "]}}'")
	a.awaits("get configmap extra -o name", "configmap/extra")
	a.isHealthyAt(1)

	var revision string
	entry := a.records(func() { revision = d.push(map[string]string{appFile: a.release("web:v2")}) })
	assert.Equal(t, revision+", "+extraRevision, entry.Revision)
}

func (s gitOpsSuite) outage(t *testing.T) {
	a, p := newApp(t), newPlan(t)
	workloads := s.follow(t, s.tool, a.namespace, s.tool.variants[0], map[string]string{appFile: a.release("web:v1")})
	plans := s.follow(t, s.tool, home, s.tool.variants[0], map[string]string{planFile: p.manifest(planSpec("elsewhere", v1alpha1.BlockCreate))})
	uid := p.stored().UID

	box.APIServer.Kill()
	defer func() { require.NoError(t, box.APIServer.Start(t.Context())) }()
	kubectl(t, home).awaits("get apiservice v1beta1.telark.io", "False")
	plans.push(nil)
	plans.reconcile(plans.shell, plans.name)
	workloads.isInSync(workloads.push(map[string]string{appFile: a.release("web:v2")}))
	assert.Equal(t, "web:v2", a.do(getImage))
	assert.Equal(t, uid, p.stored().UID)
}

func timed(do func()) time.Duration {
	start := time.Now()
	do()
	return time.Since(start)
}
