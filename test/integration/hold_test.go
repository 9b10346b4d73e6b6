package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const heldBack = "Telark holds a rollback"

func (a app) resumes() {
	a.t.Helper()
	a.as("operator").do(a.action("resume", `{"reason":"Git is fixed"}`))
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) { assert.Nil(c, status.Hold) })
}

// badlyReleased is an application that a GitOps tool has marked, and whose generation 1 was good.
func badlyReleased(t *testing.T, marks string) app {
	t.Helper()
	installGitOpsCRDs(t)
	a := newApp(t)
	marks = strings.ReplaceAll(marks, "NS", a.namespace)
	a.apply(strings.NewReplacer("{name: web}\n", "{name: web, "+marks+"}\n", "{name: settings}\n", "{name: settings, "+marks+"}\n").Replace(a.manifests()))
	a.isHealthyAt(1)
	a.do(editConfig)
	a.changes("erin", setImage)
	return a
}

func TestAKustomizationSkipsWhatWasRolledBackUntilResume(t *testing.T) {
	t.Parallel()
	a := badlyReleased(t, "labels: {kustomize.toolkit.fluxcd.io/name: shop, kustomize.toolkit.fluxcd.io/namespace: NS}")
	a.apply(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}}`)
	const skip = "kustomize.toolkit.fluxcd.io/reconcile"
	a.do("annotate configmap settings " + skip + "=disabled")
	const target = `{"reason":"bad release","generation":1}`

	assert.Equal(t, "flux: Kustomization "+a.namespace+"/shop", a.preview(target)["Deployment/web"].HeldFrom)
	entry := a.entryOf(a.rollsBack(target, v1alpha1.RollbackSuccess))
	assert.Len(t, entry.Changes, 2, "the hold's marks are no change")
	hold := a.stored().Status.Hold
	require.NotNil(t, hold)
	assert.Equal(t, []any{"dan", "bad release", 2}, []any{hold.By, hold.Reason, len(hold.Objects)})

	fromGit, options := decode(t, a.manifests())[4], ssa.DefaultApplyOptions()
	fromGit.SetNamespace(a.namespace)
	options.ExclusionSelector = map[string]string{skip: "disabled"}
	change, err := fluxApplier(admin).Apply(t.Context(), fromGit, options)
	require.NoError(t, err)
	assert.Equal(t, ssa.SkippedAction, change.Action)

	a.resumes()
	assert.NotContains(t, a.do("get deploy web -o jsonpath={.metadata.annotations}"), skip)
	assert.Contains(t, a.do("get configmap settings -o jsonpath={.metadata.annotations}"), skip, "a person set this one")
	assert.Contains(t, a.do("get kustomization shop -o yaml"), "reconcile.fluxcd.io/requestedAt")
}

func TestAHelmReleaseIsSuspendedAndOnlyOurSuspensionIsLifted(t *testing.T) {
	t.Parallel()
	for spec, afterwards := range map[string]string{"{interval: 1m}": "", "{suspend: false}": "", "{suspend: true}": "true"} {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			a := badlyReleased(t, "labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: NS}")
			a.reading(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: ` + spec + `}`).do("create --validate=false -f -")
			const suspended = "get helmrelease shop -o jsonpath={.spec.suspend}"
			forced := "resume-" + a.rollsBack(toFirst, v1alpha1.RollbackSuccess).ID
			assert.Equal(t, "true", a.do(suspended))
			a.resumes()
			assert.Equal(t, afterwards, a.do(suspended))
			assert.JSONEq(t, toJSON(t, map[string]string{"reconcile.fluxcd.io/requestedAt": forced, "reconcile.fluxcd.io/forceAt": forced}),
				a.do("get helmrelease shop -o jsonpath={.metadata.annotations}"))
		})
	}
}

func TestALabelCannotHaveSomeoneElsesReleaseSuspended(t *testing.T) {
	t.Parallel()
	a := badlyReleased(t, "labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: NS}")
	a.apply(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: {targetNamespace: elsewhere}}`)
	assert.Contains(t, a.rollsBack(toFirst, v1alpha1.RollbackFailed).Error, "deploys to elsewhere")
	assert.Nil(t, a.stored().Status.Hold)
	assert.Equal(t, "web:v2", a.do(getImage))
}

func TestArgoCDIsRefusedUntilResume(t *testing.T) {
	t.Parallel()
	a := badlyReleased(t, `annotations: {argocd.argoproj.io/tracking-id: "NS_shop:x"}`)
	a.rollsBack(toFirst, v1alpha1.RollbackSuccess)
	argo := a.by(argoCD)
	refusal := argo.refused(setImage, refusedAs, heldBack)
	argo.refused("delete deploy web", heldBack)
	argo.do(setImage + " --dry-run=server")
	argo.do("label service web not=held")

	a.apply(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, status: {operationState: {phase: Failed, message: ` + toJSON(t, refusal) + `}}}`)
	a.resumes()
	argo.do(setImage)
	woken := a.do("get applications.argoproj.io shop -o jsonpath={.metadata.annotations.argocd\\.argoproj\\.io/refresh}/{.status}")
	assert.Equal(t, "normal/{}", woken)
	assert.Empty(t, reasonOf(a.synced().Status.Conditions, "RollbackReverted"))
}

func TestARollbackThatIsUndoneSaysSo(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.changes("erin", setImage)
	a.entryOf(a.rollsBack(toFirst, v1alpha1.RollbackSuccess))
	a.hasReason("RollbackReverted", "Restored")

	a.do(setImage)
	a.hasReason("RollbackReverted", "Reverted")
	awaitsEvent(t, a.name, "RollbackReverted", "no longer as it was restored")

	a.entryOf(a.rollsBack(toFirst, v1alpha1.RollbackSuccess))
	a.changes("erin", "set image deploy/web server=web:v3")
	a.hasReason("RollbackReverted", "")
}

func TestAnObjectHeldForAnEarlierRollbackIsStillWatched(t *testing.T) {
	t.Parallel()
	a := badlyReleased(t, `annotations: {argocd.argoproj.io/tracking-id: "NS_shop:x"}`)
	a.entryOf(a.rollsBack(toFirst, v1alpha1.RollbackSuccess))
	a.changes("erin", "label service web note=x")
	a.entryOf(a.rollsBack(toFirst, v1alpha1.RollbackSuccess))
	a.do(setImage)
	a.hasReason("RollbackReverted", "Reverted")
}

// It runs alone, because it counts requests.
func TestApplicationsThatShareAHelmReleaseAreFoundWithoutListingThemAll(t *testing.T) {
	a := badlyReleased(t, "labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: NS}")
	b := app{a.shell, unique("other"), a.namespace}
	a.apply(`{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: ` + b.name + `, labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: ` + a.namespace + `}},
 spec: {selector: {matchLabels: {tier: other}}, template: {metadata: {labels: {tier: other}},
  spec: {containers: [{name: server, image: "other:v1", envFrom: [{configMapRef: {name: settings}}]}]}}}}`)
	b.isHealthyAt(1)
	b.changes("erin", "set image deploy/"+b.name+" server=other:v2")
	lists := listRequests(t, "telark.io", "applications", "namespace")

	assert.Equal(t, []string{b.name}, a.preview(toFirst)["ConfigMap/settings"].SharedWith)
	restored := b.records(func() { a.rollsBack(toFirst, v1alpha1.RollbackSuccess) }).Generation
	b.changes("erin", "set image deploy/"+b.name+" server=other:v3")
	b.rollsBack(fmt.Sprintf(`{"generation":%d}`, restored), v1alpha1.RollbackSuccess)
	assert.Len(t, b.stored().Status.Hold.Objects, 2, "it relies on the ConfigMap, although it had no need to write it")
	const suspended = "get helmrelease shop -o jsonpath={.spec.suspend}"
	a.resumes()
	assert.Equal(t, "true", a.do(suspended), "the other application still holds it")
	b.resumes()
	assert.Empty(t, a.do(suspended))
	assert.Equal(t, lists, listRequests(t, "telark.io", "applications", "namespace"))
}
