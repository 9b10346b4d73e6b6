package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const directWrite = `patch telarkconfigs.v1alpha1.telark.io default --dry-run=server --type=merge -p '{"metadata":{"labels":{"a":"b"}}}'`

func TestOnlyTelarkWritesTheCRDs(t *testing.T) {
	t.Parallel()
	telark := kubectl(t, home)
	p := createPlan(t, inProduction(planSpec(newNamespace(t), v1alpha1.BlockCreate)))
	stored := "protectionplans.v1alpha1.telark.io " + p.name
	saying := []string{"telark.io/v1beta1", "discovery cache"}

	telark.refused(directWrite, "Forbidden", saying...)
	telark.refused("patch "+stored+` --subresource=status --type=merge -p '{"status":{"phase":"active"}}'`, "Forbidden", saying...)
	telark.refused("delete "+stored, "Forbidden", saying...)
	telark.reading(`{apiVersion: telark.io/v1alpha1, kind: Group, metadata: {name: direct}}`).refused("create -f -", "Forbidden", saying...)
	telark.refused("patch tplan "+p.name+` --subresource=status --type=merge -p '{"status":{"phase":"active"}}'`, "NotFound")
	telark.asPrivileged("backup").do(directWrite)
	telark.do("get " + stored)
}

// It runs alone, because any test's freeze refuses deleting a CRD.
func TestTheCRDsAndTheReleaseNamespaceCannotBeDeleted(t *testing.T) {
	telark := kubectl(t, home).with("--dry-run=server")
	telark.flags = append([]string{"delete"}, telark.flags...)
	telark.awaits("crd deployments.example.com", "deleted (server dry run)")
	telark.refused("crd protectionplans.telark.io", "Forbidden", "uninstall")
	telark.refused("namespace "+home, "Forbidden", "uninstall")
	telark.do("namespace " + newNamespace(t))
}

func TestTheGuardHasThreeModes(t *testing.T) {
	telark := kubectl(t, home)
	install := func(mode string) error {
		return box.Install(t.Context(), tempFile(t, "app: {crdGuard: {mode: "+mode+"}}"))
	}
	becomes := func(passes, mentioned bool) {
		eventually(t, func(c *assert.CollectT) {
			out, err := telark.try(directWrite)
			assert.Equal(c, passes, err == nil, out)
			assert.Equal(c, mentioned, strings.Contains(out, "telark-crd-guard"), out)
		})
	}
	defer func() {
		require.NoError(t, box.Install(t.Context(), box.Values))
		becomes(false, true)
	}()

	require.NoError(t, install("audit"))
	becomes(true, true)
	require.NoError(t, install("off"))
	becomes(true, false)
	assert.Error(t, install("enforced"))
}
