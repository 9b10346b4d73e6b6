package integration

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/test/internal/sandbox"
)

var clusterCommands = []string{
	"status", "calendar", "violations x", "report x", "approve x", "reject x", "cancel x", "reactivate x", "except x",
	"history x", "snapshots x", "diff x --to 1", "rollback x --to 1", "resume x", "sync x",
}

func TestEachCommandSaysThatItHasNoClusterOrNoRights(t *testing.T) {
	t.Parallel()
	closed := "https://127.0.0.1:" + sandbox.FreePort()
	for _, line := range clusterCommands {
		assert.Empty(t, telark(t, "").with("--server", closed).exits(3, line, "no cluster answers at "+closed).stdout)
		assert.Empty(t, telark(t, "stranger").exits(4, line, "no rights", "Ask for a RoleBinding to telark-").stdout)
	}
	telark(t, "viewer").exits(4, "cancel x", "telark-approver")
	telark(t, "viewer").exits(4, "status -n default", "name that with -n")
	telark(t, "").exits(5, "status -n default", `not installed in the namespace "default"`)
	telark(t, "").exits(5, "history x -n default", `not installed in the namespace "default"`)
	telark(t, "viewer").with("a\x1b[2J\nb").exits(1, "history", "not found")

	// If the plugin fell back to client-go's default server, it would find this port closed.
	offline := telark(t, "").withEnv("KUBECONFIG="+filepath.Join(t.TempDir(), "none"), "KUBERNETES_MASTER="+closed, "KUBERNETES_SERVICE_HOST=")
	offline.exits(3, "status", "no kubeconfig names a cluster")
	offline.do("completion bash", "__start_kubectl-telark")
	offline.do("version -o json", `"api": "telark.io/v1beta1"`)
}

func TestBadUsageIsNamedBeforeAnyRequest(t *testing.T) {
	t.Parallel()
	offline := telark(t, "").with("--server", "https://127.0.0.1:"+sandbox.FreePort())
	for line, saying := range map[string]string{
		"statsu": "did you mean status?", "status -o csv": "json, yaml", "approve": "name one plan", "cancel a/b": "may not contain",
		"calendar --days 0": "from 1 to 366", "calendar --from 2026-02-30": "must be a day", "calendar --time-zone Mars/Base": "IANA",
		"except x --for-user dana": "needs a --reason", "except x --revoke=": "name someone", "rollback x": "--to must name",
		"report x --list -o html": "--list takes", "cancel x --dry-run=client": "only the server",
	} {
		offline.exits(2, line, saying, "--help")
	}
}

func TestThePluginSaysWhichPartOfTelarkIsMissing(t *testing.T) {
	p := createPlan(t, inProduction(planSpec(unique("ns"), v1alpha1.BlockCreate)))
	box.Controllers.Stop()
	telark(t, approver).exits(1, "reject --timeout 300ms "+p.name, "is on record, but was not seen to take effect")
	box.APIServer.Stop()
	telark(t, "viewer").exits(5, "status", "its API server is unavailable")

	require.NoError(t, box.Uninstall(t.Context()))
	defer func() {
		require.NoError(t, box.Upgrade(t.Context(), box.Values))
		kubectl(t, home).do("api-resources --api-group=telark.io")
	}()
	eventually(t, func(c *assert.CollectT) { assert.Contains(c, telark(t, "").run("status").stderr, "is not installed") })
	for _, line := range clusterCommands {
		telark(t, "viewer").exits(5, line, "Telark is not installed")
	}
}
