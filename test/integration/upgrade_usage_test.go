//go:build upgrade

package integration

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// usage is what a team has built up with the latest release.
type usage struct {
	// life has history, snapshots, an approved and active plan, and an edit that waits.
	life
	// recurring is approved and active, with an exception for erin.
	recurring          plan
	recurringNamespace string
	// closed was deleted after it had refused a write.
	closed                       plan
	heldFromArgoCD, heldFromFlux app
	spread                       spread
	churning                     churning
}

func useTelark(t *testing.T) usage {
	for name, role := range map[string]string{
		author: ownerRole, approver: ownerRole, otherAuthor: ownerRole, "operator": contributorRole, "viewer": readOnlyRole,
	} {
		kubectl(t, home).apply(telarkObject("User", name, "{username: "+name+", roleRefs: ["+role+"]}"))
	}
	kubectl(t, home).do("apply -f " + box.Root + "/artifacts/examples/access.yaml")
	u := usage{life: newLife(t), recurringNamespace: newNamespace(t), spread: newSpread(t), churning: newChurning(t)}

	opened := time.Now().Add(-time.Hour).UTC()
	daily := fmt.Sprintf("%d %d * * *", opened.Minute(), opened.Hour())
	u.recurring = freeze(t, recurs(inProduction(planSpec(u.recurringNamespace, v1alpha1.BlockCreate)), "UTC", daily, "6h"))
	u.recurring.except(`{"user":"erin","reason":"outage"}`)

	u.heldFromArgoCD = badlyReleased(t, `annotations: {argocd.argoproj.io/tracking-id: "NS_shop:x"}`)
	u.heldFromFlux = badlyReleased(t, "labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: NS}")
	u.heldFromFlux.apply(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}}`)
	for _, a := range []app{u.heldFromArgoCD, u.heldFromFlux} {
		a.isHealthyAt(a.entryOf(a.rollsBack(toFirst, v1alpha1.RollbackSuccess)).Generation)
	}

	namespace := newNamespace(t)
	u.closed = freeze(t, planSpec(namespace, v1alpha1.BlockCreate))
	kubectl(t, namespace).asPrivileged("dave").refused("create configmap late", u.closed.name)
	u.closed.hasViolations("refused dave CREATE ConfigMap/late block-create 1")
	kubectl(t, home).do("delete tplan " + u.closed.name)
	u.closed.reports(func(c *assert.CollectT, r *v1beta1.PlanReport) { assert.NotNil(c, r.DeletedAt) })
	return u
}

func (u usage) apps() []app {
	return []app{u.app, u.heldFromArgoCD, u.heldFromFlux, u.spread.staging.app}
}

// mayChange lists the fields that a new release may rewrite, since they describe the cluster as it is now.
// The list of snapshots may gain entries and fields, so readAll reads each snapshot by itself.
var mayChange = map[string][]string{
	"ProtectionPlan": {"status.conditions", "status.covered", "status.renderedPolicies", "status.healthDetail", "status.healthCheckedAt"},
	"Application":    {"status.conditions", "status.lastUpdated", "status.lastForceSync", "status.fingerprints", "status.snapshots"},
	"TelarkConfig":   {"status"},
}

// forgetFingerprints removes those of the rollbacks, which a release may restate. stillWorks checks their meaning.
func forgetFingerprints(obj map[string]any) {
	found, _, _ := unstructured.NestedFieldNoCopy(obj, "status", "rollbacks")
	rollbacks, _ := found.([]any)
	for _, rollback := range rollbacks {
		results, _ := rollback.(map[string]any)["results"].([]any)
		for _, result := range results {
			delete(result.(map[string]any), "fingerprintBefore")
			delete(result.(map[string]any), "fingerprintAfter")
		}
	}
}

// readAll returns every object that Telark serves, each snapshot, the closed report, a user's rights, and the
// authors of one workload.
func (u usage) readAll() map[string]any {
	t, telark, all := u.t, kubectl(u.t, home), map[string]any{}
	keep := func(name, text string, without ...string) {
		var content map[string]any
		require.NoError(t, json.Unmarshal([]byte(text), &content), text)
		for _, path := range append(without, "metadata.resourceVersion", "metadata.managedFields") {
			unstructured.RemoveNestedField(content, strings.Split(path, ".")...)
		}
		all[name] = content
	}
	var objects unstructured.UnstructuredList
	require.NoError(t, objects.UnmarshalJSON([]byte(telark.do("get tplan,tapp,tuser,tgroup,trole,tcat,tcfg -o json"))))
	for _, obj := range objects.Items {
		if obj.GetName() == u.spread.name || obj.GetName() == u.churning.name { // The release tracks other objects of theirs.
			obj.Object["status"] = map[string]any{"history": obj.Object["status"].(map[string]any)["history"]}
		}
		forgetFingerprints(obj.Object)
		keep(obj.GetKind()+" "+obj.GetName(), toJSON(t, obj.Object), mayChange[obj.GetKind()]...)
	}
	for _, a := range u.apps() {
		for _, ref := range a.stored().Status.Snapshots {
			keep("snapshot "+ref.ID, telark.do("get --raw "+a.snapshotPath(ref.ID)))
		}
	}
	keep("closed report", telark.do("get tplan "+u.closed.name+" --subresource=report -o json"), "generatedAt")
	keep("rights", telark.do("get tuser dana --subresource=access -o json"))
	all["authors"] = authorsOf(t, home, u.heldFromFlux.namespace+"/Deployment/web")
	require.Contains(t, all["authors"], "erin")
	return all
}

// awaitsNewControllers returns once the new leader has reconciled every plan and application.
func (u usage) awaitsNewControllers() {
	for _, a := range u.apps() {
		assert.Equal(u.t, v1alpha1.SyncCompleted, a.synced().Status.LastForceSync.Phase, "a sync reads and decrypts every snapshot")
	}
	metricsHave(u.t,
		fmt.Sprintf(`telark_policy_repairs_total{plan=%q} 0$`, u.plan.name),
		fmt.Sprintf(`telark_policy_repairs_total{plan=%q} 0$`, u.recurring.name),
		`workqueue_depth{controller="protectionplan".*} 0$`, `controller_runtime_active_workers{controller="protectionplan"} 0$`,
		`controller_runtime_reconcile_total{controller="rollback",result="success"} [1-9]`)
	for _, p := range []plan{u.plan, u.recurring} {
		assert.Empty(u.t, p.settles(v1alpha1.PhaseActive).Status.Tampering)
	}
}

// stillWorks goes on with what was begun before the upgrade.
func (u usage) stillWorks() {
	t := u.t
	kubectl(t, u.recurringNamespace).asPrivileged("erin").do("create configmap excepted")
	kubectl(t, home).as("viewer").refused(u.recurring.edit(`{"mode":"audit"}`), "forbidden")

	u.spread.stillRollsBack()
	u.churning.dropsItsChurn()
	u.isWhole()
	u.plan.approve()
	u.plan.awaits(func(c *assert.CollectT, got *v1alpha1.ProtectionPlan) {
		assert.Equal(c, v1alpha1.ModeAudit, got.Status.Mode)
	})

	for _, a := range []app{u.heldFromArgoCD, u.heldFromFlux} {
		status := a.hasReason(v1alpha1.ConditionRollbackReverted, "Restored").Status
		for _, result := range status.Rollbacks[0].Results {
			assert.Contains(t, status.Fingerprints[result.String()], ":", "it has a key")
			if result.Outcome == v1alpha1.OutcomeUpdated {
				assert.Equal(t, status.Fingerprints[result.String()], result.FingerprintAfter)
			}
		}
	}

	const suspended = "get helmrelease shop -o jsonpath={.spec.suspend}"
	assert.Equal(t, "true", u.heldFromFlux.do(suspended))
	u.heldFromFlux.resumes()
	assert.Empty(t, u.heldFromFlux.do(suspended))
	u.heldFromArgoCD.resumes()
	u.heldFromArgoCD.by(argoCD).do(setImage)
}
