package integration

import (
	"fmt"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/test/internal/sandbox"
)

// A tool is a running Flux or Argo CD. Its timers are long, so what lands soon was woken.
type tool struct {
	namespace, resource string
	// variants are ways to set the tool up that all must work under a freeze; the first is the recommended one.
	variants []string
	// manifest has the tool follow a folder, and apply it in a namespace.
	manifest func(name, url, folder, namespace, variant string) string
	// fetch has it notice a commit, and reconcile has it apply everything and waits for that.
	fetch, reconcile func(s shell, name string)
	// state prints inSync for a revision that is applied and healthy.
	state  string
	inSync func(revision string) string
	// gaveUp is what the status says, for each variant, once it would not try again soon.
	gaveUp map[string]string
	// folder returns the files in which the tool finds the manifests.
	folder func(manifests string) map[string]string
	// meetsHold has it try to undo a rollback, and waits for that.
	meetsHold func(d deployment)
	// impersonates is whether it applies as the account deployer of each namespace.
	impersonates bool
}

func plainFolder(manifests string) map[string]string { return map[string]string{appFile: manifests} }

func fromEnvironment(t *testing.T, names ...string) []string {
	var values []string
	for _, name := range names {
		if values = append(values, os.Getenv(name)); os.Getenv(name) == "" {
			t.Skipf("this test runs another product's programs, and needs the paths %s", strings.Join(names, ", "))
		}
	}
	return values
}

func runGuest(t *testing.T, guest sandbox.Guest) {
	process, err := box.Run(t.Context(), guest)
	require.NoError(t, err)
	t.Cleanup(process.Kill)
}

func local(port string) string { return "127.0.0.1:" + port }

func startFlux(t *testing.T) tool {
	paths := fromEnvironment(t, "FLUX_SOURCE_CONTROLLER", "FLUX_KUSTOMIZE_CONTROLLER", "FLUX_CRDS")
	require.NoError(t, box.InstallCRDs(t.Context(), paths[2]))
	kubectl(t, home).apply("{apiVersion: v1, kind: Namespace, metadata: {name: flux-system}}")
	storage, health := sandbox.FreePort(), sandbox.FreePort()
	runGuest(t, sandbox.Guest{Name: "source-controller", Path: paths[0], User: "source-controller", Port: storage, Args: []string{
		"--metrics-addr=0", "--health-addr=" + local(sandbox.FreePort()), "--concurrent=8",
		"--storage-path=" + t.TempDir(), "--storage-addr=" + local(storage), "--storage-adv-addr=" + local(storage),
	}})
	runGuest(t, sandbox.Guest{Name: "kustomize-controller", Path: paths[1], User: fluxCD, Port: health, Args: []string{
		"--metrics-addr=0", "--health-addr=" + local(health), "--concurrent=8",
	}})
	return tool{
		namespace: "flux-system", resource: "kustomization", variants: []string{"default"},
		manifest: func(name, url, folder, namespace, _ string) string {
			return gitRepository(name, url) + fmt.Sprintf(`---
{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: %[1]s, namespace: flux-system},
 spec: {sourceRef: {kind: GitRepository, name: %[1]s}, path: ./%[2]s, targetNamespace: %[3]s, interval: 10m, prune: true, wait: true, timeout: 1m}}`, name, folder, namespace)
		},
		fetch:     func(s shell, name string) { requestOfFlux(s, "gitrepository "+name) },
		reconcile: reconcileFlux("kustomization"),
		folder:    plainFolder,
		meetsHold: func(d deployment) {
			d.shell.awaits("get gitrepository "+d.name+" -o jsonpath={.status.artifact.revision}", d.git("rev-parse", "HEAD"))
			d.reconcile(d.shell, d.name)
		},
		state:  `{.status.lastAppliedRevision} {.status.conditions[?(@.type=="Ready")].status}`,
		inSync: func(revision string) string { return revision + " True" },
		gaveUp: map[string]string{"default": "ProgressingWithRetry"},
	}
}

func gitRepository(name, url string) string {
	return fmt.Sprintf(`---
{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: %s, namespace: flux-system}, spec: {url: %q, ref: {branch: main}, interval: 10m}}
`, name, url)
}

func requestOfFlux(s shell, object string) (token string) {
	token = fmt.Sprint(time.Now().UnixNano())
	s.do("annotate --overwrite " + object + " reconcile.fluxcd.io/requestedAt=" + token)
	return token
}

func reconcileFlux(resource string) func(s shell, name string) {
	return func(s shell, name string) {
		s.awaits("get "+resource+" "+name+" -o jsonpath={.status.lastHandledReconcileAt}", requestOfFlux(s, resource+" "+name))
	}
}

// startArgoCD takes more entries for argocd-cm, as the fields of a YAML mapping.
func startArgoCD(t *testing.T, settings string) tool {
	paths := fromEnvironment(t, "ARGOCD", "ARGOCD_CRDS", "REDIS_SERVER")
	require.NoError(t, box.InstallCRDs(t.Context(), paths[1]))
	argo := kubectl(t, "argocd")
	argo.apply(`{apiVersion: v1, kind: List, items: [
		{apiVersion: v1, kind: Namespace, metadata: {name: argocd}},
		{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, labels: {app.kubernetes.io/part-of: argocd}}, data: {timeout.reconciliation: 10m, ` + settings + `}},
		{apiVersion: v1, kind: Secret, metadata: {name: argocd-secret, labels: {app.kubernetes.io/part-of: argocd}}, stringData: {server.secretkey: test}},
		{apiVersion: argoproj.io/v1alpha1, kind: AppProject, metadata: {name: default},
		 spec: {sourceRepos: ["*"], destinations: [{server: "*", namespace: "*"}], clusterResourceWhitelist: [{group: "*", kind: "*"}],
		  destinationServiceAccounts: [{server: "https://kubernetes.default.svc", namespace: "*", defaultServiceAccount: deployer}]}}]}`)
	argo.do("patch configmap argocd-cm --patch-file " + box.Root + "/gitops/argocd/argocd-cm.yaml")

	redis, repoServer, metrics, scratch := sandbox.FreePort(), sandbox.FreePort(), sandbox.FreePort(), t.TempDir()
	env := func(program string) []string {
		return []string{"ARGOCD_BINARY_NAME=" + program, "ARGOCD_FAKE_IN_CLUSTER=true", "ARGOCD_GPG_ENABLED=false", "TMPDIR=" + scratch, "ARGOCD_ASK_PASS_SOCK=" + scratch + "/ask.sock"}
	}
	// As in Argo CD's image. The program's name is its user agent, and so the field manager of a sync that replaces.
	controller := filepath.Join(scratch, "argocd-application-controller")
	require.NoError(t, os.Symlink(paths[0], controller))
	runGuest(t, sandbox.Guest{Name: "redis", Path: paths[2], User: "redis", Port: redis, Args: []string{"--bind", "127.0.0.1", "--port", redis, "--save", ""}})
	runGuest(t, sandbox.Guest{Name: "argocd-repo-server", Path: paths[0], User: "repo-server", Port: repoServer, Env: env("argocd-repo-server"), Args: []string{
		"--address=127.0.0.1", "--port=" + repoServer, "--metrics-address=127.0.0.1", "--metrics-port=" + sandbox.FreePort(), "--redis=" + local(redis), "--disable-tls", "--client-ca-path=",
	}})
	runGuest(t, sandbox.Guest{Name: "argocd-application-controller", Path: controller, User: argoCD, Port: metrics, Env: env("argocd-application-controller"), Args: []string{
		"--namespace=argocd", "--metrics-port=" + metrics, "--redis=" + local(redis), "--repo-server=" + local(repoServer), "--repo-server-plaintext", "--app-resync=600",
		"--commit-server=" + local(sandbox.FreePort()),
	}})
	refresh := func(s shell, name string) {
		s.do("annotate --overwrite applications.argoproj.io " + name + " argocd.argoproj.io/refresh=normal")
	}
	return tool{
		namespace: "argocd", resource: "applications.argoproj.io", variants: []string{"retrying", "given-up", "server-side-diff"},
		manifest: func(name, url, folder, namespace, variant string) string {
			retry, compare := `{limit: 1, backoff: {duration: 1s}}`, "ServerSideDiff="+fmt.Sprint(variant == "server-side-diff")
			if variant == "retrying" {
				retry = `{limit: -1, refresh: true, backoff: {duration: 2s, factor: 300, maxDuration: 10m}}`
			}
			options := map[string]string{"server-side-diff": "ServerSideApply=true", "replace": "Replace=true"}[variant]
			return fmt.Sprintf(`---
{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: %s, namespace: argocd, annotations: {argocd.argoproj.io/compare-options: %q}}, spec: {
 project: default, source: {repoURL: %q, targetRevision: main, path: %s}, destination: {server: "https://kubernetes.default.svc", namespace: %s},
 syncPolicy: {automated: {prune: true, selfHeal: true, allowEmpty: true}, retry: %s, syncOptions: [%s]}}}`, name, compare, url, folder, namespace, retry, options)
		},
		fetch:     refresh,
		folder:    plainFolder,
		meetsHold: func(d deployment) { d.says(heldBack) }, // Self-heal has tried.
		reconcile: func(s shell, name string) {
			refresh(s, name)
			eventually(s.t, func(c *assert.CollectT) {
				assert.NotContains(c, s.do("get applications.argoproj.io "+name+" -o jsonpath={.metadata.annotations}"), `"argocd.argoproj.io/refresh"`)
			})
		},
		state:  `{.status.sync.revision} {.status.sync.status} {.status.health.status}`,
		inSync: func(revision string) string { return revision + " Synced Healthy" },
		gaveUp: map[string]string{"retrying": "Retrying attempt", "given-up": `"phase":"Failed"`, "server-side-diff": `"phase":"Failed"`},
	}
}

// gitServer serves the repositories in a directory over smart HTTP, on loopback.
type gitServer struct{ root, url string }

func startGitServer(t *testing.T) gitServer {
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	root := t.TempDir()
	server := httptest.NewServer(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + root, "GIT_HTTP_EXPORT_ALL=1"}})
	t.Cleanup(server.Close)
	return gitServer{root, server.URL}
}

// A deployment is a repository that a tool follows.
type deployment struct {
	tool
	repository
	shell shell
	name  string
}

// prepare makes a repository, and returns the manifest that has the tool follow it.
func (g gitServer) prepare(t *testing.T, tool tool, namespace, variant string) (deployment, string) {
	name := unique("sync")
	d := deployment{tool, newRepository(t, filepath.Join(g.root, name)), kubectl(t, tool.namespace), name}
	return d, tool.manifest(name, g.url+"/"+name+"/.git", "folder", namespace, variant)
}

func (g gitServer) follow(t *testing.T, tool tool, namespace, variant string, files map[string]string) deployment {
	d, manifest := g.prepare(t, tool, namespace, variant)
	revision := d.commit(files)
	d.shell.apply(manifest)
	d.isInSync(revision)
	return d
}

func (d deployment) push(files map[string]string) string {
	revision := d.commit(files)
	d.fetch(d.shell, d.name)
	return revision
}

func (d deployment) isInSync(revision string) {
	d.t.Helper()
	d.shell.awaits("get "+d.resource+" "+d.name+" -o 'jsonpath="+d.state+" {.status}'", d.inSync(revision))
}

func (d deployment) says(text string) {
	d.t.Helper()
	d.shell.awaits("get "+d.resource+" "+d.name+" -o jsonpath={.status}", text)
}
