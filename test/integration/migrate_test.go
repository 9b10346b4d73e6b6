package integration

import (
	"context"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const getUpstreamsPolicies = "get policies.kyverno.io,namespacedvalidatingpolicies.policies.kyverno.io -A -l telark.io/protection-plan -o name"

// replaceWithUpstream uninstalls Telark, and leaves the objects that upstream would have for the application's namespace.
func replaceWithUpstream(t *testing.T, shop app) {
	cluster, expand := kubectl(t, home), strings.NewReplacer("NS", shop.namespace, "SHOP", shop.name).Replace
	if !underKyverno {
		installCRD(t, "kyverno.io", "v1", "Policy", "policies")
		installCRD(t, "policies.kyverno.io", "v1", "NamespacedValidatingPolicy", "namespacedvalidatingpolicies")
	}
	require.NoError(t, box.Uninstall(t.Context()))
	objects := expand(read(t, "testdata/upstream/objects.yaml"))
	t.Cleanup(func() {
		require.NoError(t, box.Upgrade(context.Background(), box.Values))
		cluster.asPrivileged("backup").reading(objects).do("delete --ignore-not-found --wait=false -f -")
	})
	shop.apply(shop.manifests())
	createNamespace(t, shop.namespace+"-guarded")
	cluster.do("label namespace " + shop.namespace + "-guarded telark.io/approval=required")
	cluster.awaits("annotate telarkconfigs.v1alpha1.telark.io default a=b --dry-run=server", "annotated")
	for _, obj := range decode(t, objects) {
		obj.SetNamespace(home)
		status := obj.Object["status"]
		require.NoError(t, admin.Create(t.Context(), obj))
		if obj.Object["status"] = status; status != nil {
			require.NoError(t, admin.Status().Update(t.Context(), obj))
		}
	}
	shell{t: t}.apply(expand(read(t, "testdata/upstream/admission.yaml")))
	cluster.awaits("annotate telarkconfigs.v1alpha1.telark.io default a=b --dry-run=server", "telark-crd-guard-binding")
}

func TestMigrateTakesOverFromUpstreamWithoutAGap(t *testing.T) {
	shop, cluster, dir := newApp(t), kubectl(t, home), t.TempDir()
	replaceWithUpstream(t, shop)
	var stops []func()
	for _, namespace := range []string{shop.namespace, shop.namespace + "-guarded"} {
		if underKyverno { // Otherwise nothing applies upstream's policies.
			kubectl(t, namespace).awaits(canary, "frozen upstream")
			stops = append(stops, watchesForGap(t, namespace))
		}
	}
	migrate := func(code int, backup string, saying ...string) {
		t.Helper()
		telark(t, "").exits(code, "migrate --yes --backup "+filepath.Join(dir, backup), saying...)
	}

	preview := telark(t, "").do("migrate --dry-run", "Snapshots: 1", "Sign-in with Google", "Scale the Deployment telark-discovery-service to zero")
	assert.Regexp(t, `pp-00001 +active +active +The approval of u-00002 is marked as imported`, preview)
	assert.Regexp(t, `pp-00002 +active +pending_approval`, preview)
	assert.Regexp(t, `r-00001 +protection-plans.editprotectionplan.deny +protection-plans.updateprotectionplan.deny`, preview)
	assert.Regexp(t, `insights.exportinsights.deny +unknown here, so it denies its whole scope`, preview)
	telark(t, "").reading("n\n").exits(1, "migrate --backup "+filepath.Join(dir, "declined"))
	telark(t, "").exits(2, "migrate --yes --timeout=-1s --backup "+filepath.Join(dir, "declined"), "must not be negative")
	assert.NoFileExists(t, filepath.Join(dir, "declined"))
	assert.Equal(t, "1", cluster.do("get deploy telark-discovery-service -o jsonpath={.spec.replicas}"))

	migrate(0, "first", "Install it now")
	assert.Equal(t, "0", cluster.do("get deploy telark-discovery-service -o jsonpath={.spec.replicas}"))
	for _, saved := range []string{"telark-crd-guard-binding", "editprotectionplan", "/snapshots/apps/shop/1.json", "frozen upstream"} {
		assert.Contains(t, read(t, filepath.Join(dir, "first")), saved)
	}

	// With the chart installed and no program running, the plans' status is still upstream's.
	require.NoError(t, box.Install(t.Context(), box.Values))
	migrate(2, "first", "exists")
	telark(t, "").exits(1, "migrate --yes --timeout=0s --backup "+filepath.Join(dir, "second"), "the controllers have not seen the plan")
	assert.Len(t, strings.Fields(cluster.do(getUpstreamsPolicies)), 2)

	require.NoError(t, box.Upgrade(t.Context(), box.Values))
	migrate(1, "third", "Deleted "+shop.namespace+"/telark-pp-00001", "the plan needs an approval here")
	yearEnd, ledger := plan{t, "pp-00001"}, plan{t, "pp-00002"}
	assert.Error(t, createCanary(t, shop.namespace))
	ledger.approve()
	migrate(0, "fourth", "This Telark has taken over")
	assert.Empty(t, cluster.do(getUpstreamsPolicies))
	migrate(0, "fifth", "Nothing of upstream Telark is left")
	for _, stop := range stops {
		stop()
	}

	status := yearEnd.settles(v1alpha1.PhaseActive).Status
	assert.Equal(t, "Approved by u-00002 (imported)", meta.FindStatusCondition(status.Conditions, "Approved").Message)
	assert.Empty(t, status.Tampering)
	assert.False(t, ledger.stored().Status.Approval.Imported)
	eventually(t, func(c *assert.CollectT) {
		assert.Contains(c, telark(t, "").run("report pp-00001").stdout, "u-00002 (imported)")
	})
	cluster.asPrivileged("first-author@example.com").refused(yearEnd.action("cancel", `{"reason":"r"}`), "their own freeze")
	assert.Equal(t, `["protection-plans.updateprotectionplan.deny","protection-plans.approveprotectionplan.deny"]`,
		cluster.do("get accessroles.telark.io r-00001 -o jsonpath={.spec.scopesAndPermissions[0].rules}"))

	before := shop.synced().Status
	assert.Equal(t, "erin", before.History.ChangeLog[1].ChangedBy)
	assert.Equal(t, v1alpha1.RollbackAborted, before.Rollbacks[0].Status)
	assert.Len(t, before.History.ChangeLog, 2, "the migration is no change")
	assert.Equal(t, []int64{2}, generationsOf(before.Snapshots))
	entry := shop.changes("frank", setImage)
	assert.Equal(t, "frank", entry.ChangedBy)
	shop.rollsBack(`{"snapshotID":"`+entry.SnapshotBefore+`"}`, v1alpha1.RollbackSuccess)
}
