package integration

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// example returns the files of a folder below gitops/ as one stream.
func example(t *testing.T, folder string) string {
	files, err := filepath.Glob(filepath.Join(box.Root, "gitops", folder, "*.yaml"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var documents []string
	for _, file := range files {
		documents = append(documents, read(t, file))
	}
	return strings.Join(documents, "\n---\n")
}

func TestTheExampleFoldersApplyAndTheirPlansBecomeReady(t *testing.T) {
	t.Parallel()
	installGitOpsCRDs(t)
	for tool, c := range map[string]struct{ namespace, account string }{
		"flux":   {"flux-system", "system:serviceaccount:flux-system:telark-plans"},
		"argocd": {"argocd", argoCD},
	} {
		createNamespace(t, c.namespace)
		_, err := fluxApplier(admin).ApplyAllStaged(t.Context(), decode(t, example(t, tool+"/cluster")+"\n---\n"+example(t, tool+"/install")), ssa.DefaultApplyOptions())
		require.NoError(t, err, tool)

		p, sync := newPlan(t), fluxApplier(clientAs(t, c.account))
		plans := decode(t, strings.Replace(example(t, tool+"/plans"), "name: holiday", "name: "+p.name, 1))
		kubectl(t, home).as(c.account).awaits("auth can-i create tplan", "yes")
		_, err = sync.ApplyAllStaged(t.Context(), plans, ssa.DefaultApplyOptions())
		require.NoError(t, err, tool)
		require.NoError(t, sync.Wait(plans, ssa.WaitOptions{Interval: 100 * time.Millisecond, Timeout: time.Minute}), tool)
		assert.Equal(t, v1alpha1.PhasePendingApproval, p.stored().Status.Phase)
		kubectl(t, home).as(c.account).refused(p.approval(), "Forbidden")
	}
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch typed := value.(type) {
	case map[string]any:
		for key, field := range typed {
			table.RawSetString(key, toLua(state, field))
		}
	case []any:
		for _, item := range typed {
			table.Append(toLua(state, item))
		}
	case string:
		return lua.LString(typed)
	case float64:
		return lua.LNumber(typed)
	default:
		return lua.LBool(value == true)
	}
	return table
}

// argoHealth runs the example's health script as Argo CD does: without the standard libraries.
func argoHealth(t *testing.T, p *v1alpha1.ProtectionPlan) string {
	var config corev1.ConfigMap
	require.NoError(t, yaml.Unmarshal([]byte(read(t, box.Root+"/gitops/argocd/argocd-cm.yaml")), &config))
	var obj any
	require.NoError(t, json.Unmarshal([]byte(toJSON(t, p)), &obj))
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, obj))
	require.NoError(t, state.DoString(config.Data["resource.customizations.health.telark.io_ProtectionPlan"]))
	return state.GetField(state.Get(-1), "status").String() + " " + state.GetField(state.Get(-1), "message").String()
}

func TestArgoCDsHealthScriptKnowsEveryPhase(t *testing.T) {
	t.Parallel()
	telark, now := kubectl(t, home), time.Now()
	p := createPlan(t, between(inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)), now.Add(time.Hour), now.Add(2*time.Hour)))
	healthyIn := func(phase v1alpha1.PlanPhase) {
		assert.Contains(t, argoHealth(t, p.settles(phase)), "Healthy "+string(phase))
	}
	healthyIn(v1alpha1.PhasePendingApproval)
	p.approve()
	healthyIn(v1alpha1.PhaseScheduled)
	telark.do(p.edit(`{"timeRange":{"startAt":"2020-01-01T00:00Z"}}`))
	assert.Contains(t, argoHealth(t, p.settles(v1alpha1.PhaseScheduled)), "waits for approval")
	p.approve()
	healthyIn(v1alpha1.PhaseActive)
	p.cancel()
	healthyIn(v1alpha1.PhaseCanceled)

	p = createPlan(t, between(planSpec("nowhere", v1alpha1.BlockCreate), now.Add(-2*time.Hour), now.Add(-time.Hour)))
	healthyIn(v1alpha1.PhaseTerminated)
	unseen := p.stored()
	unseen.Generation++
	assert.Contains(t, argoHealth(t, unseen), "Progressing")
	telark.asPrivileged("backup").do(`patch protectionplans.v1alpha1.telark.io ` + p.name + ` --type=merge -p '{"spec":{"timeRange":{"endAt":"9999-01-01T00:00:00Z"}}}'`)
	p.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Contains(c, argoHealth(t, got), "Degraded spec.timeRange.endAt")
	})
}

// A repository is a Git work tree.
type repository struct {
	t   *testing.T
	dir string
}

func newRepository(t *testing.T, dir string) repository {
	r := repository{t, dir}
	require.NoError(t, os.MkdirAll(dir, 0o750))
	r.git("init", "--initial-branch=main")
	return r
}

func (r repository) git(args ...string) string {
	r.t.Helper()
	cmd := exec.Command("git", append([]string{"-C", r.dir, "-c", "user.name=Test", "-c", "user.email=dan@example.com", "-c", "commit.gpgsign=false"}, args...)...)
	out, err := cmd.CombinedOutput()
	require.NoError(r.t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// commit writes files, of which an empty one is removed, and returns the revision.
func (r repository) commit(files map[string]string) string {
	r.t.Helper()
	for name, content := range files {
		path := filepath.Join(r.dir, name)
		require.NoError(r.t, os.MkdirAll(filepath.Dir(path), 0o750))
		require.NoError(r.t, os.WriteFile(path, []byte(content), 0o600))
		if content == "" {
			require.NoError(r.t, os.Remove(path))
		}
	}
	r.git("add", "--all")
	r.git("commit", "--allow-empty", "--message=Change")
	return r.git("rev-parse", "HEAD")
}

func TestTheCIStepNamesAPlansAuthors(t *testing.T) {
	t.Parallel()
	r := newRepository(t, t.TempDir())
	base := r.commit(nil)
	r.commit(map[string]string{"plans/new year.yaml": example(t, "flux/plans")})

	out, err := script(t, r.dir, "gitops/authors.sh", base, "plans")
	require.Error(t, err)
	assert.Contains(t, out, "needs telark.io/authors: dan@example.com")
	for _, args := range [][]string{{"--fix", base, "plans"}, {base, "plans"}} {
		out, err = script(t, r.dir, "gitops/authors.sh", args...)
		require.NoError(t, err, out)
	}
	assert.Contains(t, read(t, r.dir+"/plans/new year.yaml"), "telark.io/authors: dan@example.com")
}
