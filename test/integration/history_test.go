package integration

import (
	"encoding/base64"
	"strings"
	"testing"

	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestEachWriteIsClassifiedAndAttributed(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.do("create configmap other")
	for i, c := range []struct{ command, class, severity, summary string }{
		{setImage, "deployment", "medium", "Deployment web: image changed from web:v1 to web:v2."},
		{"scale deploy/web --replicas=3", "scaling", "medium", "Deployment web: replicas changed from 2 to 3."},
		{"set resources deploy/web --requests=cpu=200m", "resources", "medium", "Deployment web: resource requests changed."},
		{"set env deploy/web PLAIN=2", "config", "low", "Deployment web: env PLAIN changed."},
		{editConfig, "config", "low", "ConfigMap settings: key colour changed."},
		{`patch service web -p '{"spec":{"ports":[{"port":80,"targetPort":9090}]}}'`, "config", "medium", "Service web: ports changed."},
		{patchPod(`{"containers":[{"name":"server","envFrom":[{"configMapRef":{"name":"other"}}]}]}`), "config", "medium", "Deployment web: envFrom changed, and 2 more changes."},
		{"delete ingress web", "resources", "medium", "Ingress web was deleted."},
		{"expose deploy web --name=second --type=NodePort --port=81", "resources", "medium", "Service second was added."},
		{"create job " + a.name + " --image=job:v1", "topology", "high", "Job " + a.name + " was added."},
	} {
		user := []string{"dan", "erin"}[i%2]
		entry := a.changes(user, c.command)
		assert.Equal(t, []string{c.class, c.severity, c.summary, user},
			[]string{string(entry.ChangeClass), string(entry.Severity), entry.Summary, entry.ChangedBy})
		assert.Regexp(t, `^snap-`, entry.SnapshotBefore)
	}
	// No rollout was an incident, and none added an entry as it ran.
	status := a.isHealthyAt(11).Status
	assert.Zero(t, status.Metrics.Derived.TotalIncidents)
	assert.Equal(t, []int64{7, 8, 9, 10, 11}, generationsOf(status.Snapshots))
}

// It runs alone, since a starved kubectl pauses between objects for longer than a generation waits.
func TestOneApplyOfSeveralObjectsIsOneGeneration(t *testing.T) {
	a := deployApp(t)
	edited := strings.NewReplacer("web:v1", "web:v2", "blue", "red", "/cart", "/basket").Replace(a.manifests())
	entry := a.records(func() { a.by("dan").apply(edited) })
	assert.Equal(t, v1alpha1.ClassDeployment, entry.ChangeClass)
	assert.Equal(t, v1alpha1.SeverityHigh, entry.Severity, "three of five objects changed")
	assert.Equal(t, v1alpha1.FieldChange{
		Object: a.namespace + "/Deployment/web", Field: "spec.template.spec.containers[server].image", ChangeType: v1alpha1.ChangeUpdated,
		OldValue: "web:v1", NewValue: "web:v2", Description: "Deployment web: image changed from web:v1 to web:v2",
	}, entry.Changes[0])
	assert.Len(t, entry.Changes, 3)
}

func TestIncidentsAndRecoveriesTakeNoSnapshot(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	pods := strings.Fields(a.do("get pods -o jsonpath={.items[*].metadata.name}"))
	for _, c := range []struct {
		pod, ready string
		class      v1alpha1.ChangeClass
		health     string
	}{{pods[0], "False", v1alpha1.ClassIncident, "degraded"}, {pods[1], "False", v1alpha1.ClassIncident, "down"}} {
		entry := a.changes("kubelet", setReady(c.pod, c.ready))
		assert.Equal(t, []any{c.class, true, c.health, "unknown"}, []any{entry.ChangeClass, entry.IsIncident, entry.Changes[0].NewValue, entry.ChangedBy})
	}
	entry := a.records(func() { a.do(setReady(pods[0], "True")); a.do(setReady(pods[1], "True")) })
	assert.Equal(t, []any{v1alpha1.ClassRecovery, v1alpha1.SeverityLow, true}, []any{entry.ChangeClass, entry.Severity, entry.IsRecovery})
	assert.Equal(t, []int64{1}, generationsOf(a.stored().Status.Snapshots))
	awaitsEvent(t, a.name, "Incident", "")
}

func TestARolloutThatLeavesNoPodRunningIsAnIncidentBeforeItsDeadline(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.changes("dan", `patch deploy web -p '{"spec":{"progressDeadlineSeconds":3600,"strategy":{"type":"Recreate","rollingUpdate":null},`+
		`"template":{"spec":{"containers":[{"name":"server","image":"web:broken"}]}}}}'`)
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Equal(c, v1alpha1.HealthDown, status.Health.Incident)
		assert.EqualValues(c, 1, status.Metrics.Derived.TotalIncidents)
		assert.Regexp(c, "web:broken cannot be pulled.* by dan", status.History.ChangeLog[len(status.History.ChangeLog)-1].Diagnosis)
	})
}

func TestAnAutoscalersChangeTakesNoSnapshot(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.changes("dan", "autoscale deploy/web --min=2 --max=9")
	entry := a.changes("system:serviceaccount:kube-system:horizontal-pod-autoscaler", "scale deploy/web --replicas=4")
	assert.Equal(t, v1alpha1.ClassScaling, entry.ChangeClass)
	assert.Equal(t, []int64{1, 2}, generationsOf(a.stored().Status.Snapshots))
}

func TestAChangeAgainstAnActivePlanIsDrift(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	spec := planSpec(a.namespace, v1alpha1.BlockUpdate)
	spec.Mode, spec.Exemptions = v1alpha1.ModeAudit, &v1alpha1.PlanExemptions{Users: []string{"sre"}}
	p := freeze(t, spec)

	entry := a.changes("dan", "annotate service web note=x")
	assert.Equal(t, []any{v1alpha1.ClassDrift, []string{p.name}}, []any{entry.ChangeClass, entry.ContradictsPlans})
	entry = a.changes("dan", "scale deploy/web --replicas=1")
	assert.Equal(t, []any{v1alpha1.ClassScaling, []string{p.name}}, []any{entry.ChangeClass, entry.ContradictsPlans})
	assert.True(t, a.stored().Status.History.HasDrift)

	entry = a.changes("sre", "annotate service web note-")
	assert.Equal(t, v1alpha1.ClassResources, entry.ChangeClass)
	assert.False(t, a.stored().Status.History.HasDrift)
}

func TestARestartAddsNothingAndLosesNoChange(t *testing.T) {
	idle, changed := deployApp(t), deployApp(t)
	discovered := changed.stored()
	require.False(t, discovered.Status.History.LastModifiedAt.Before(&discovered.CreationTimestamp), "it would count as restored")
	spec := planSpec(changed.namespace, v1alpha1.BlockUpdate)
	spec.Exemptions = &v1alpha1.PlanExemptions{Users: []string{"sre"}}
	p, version := freeze(t, spec), idle.stored().ResourceVersion
	changed.by("mallory").refused(setImage, p.name)
	kubectl(t, home).awaits("get configmaps -l telark.io/ledger -o yaml", "mallory")

	entry := changed.records(func() {
		whileDown(t, func() {
			changed.by("sre").do(setImage)
			changed.by("sre").do("annotate --overwrite deploy web telark.io/last-modified-by=ceo")
			changed.by("sre").do(`patch secret password -p '{"stringData":{"password":"second"}}'`)
		})
	})
	assert.Equal(t, "unknown", entry.ChangedBy, "neither a refused attempt nor an annotation names the author")
	assert.Equal(t, "Deployment web: image changed from web:v1 to web:v2, and 1 more change.", entry.Summary)
	assert.Equal(t, "data[password]", entry.Changes[1].Field)
	assert.Equal(t, []string{p.name}, entry.ContradictsPlans)
	assert.Equal(t, version, idle.stored().ResourceVersion)
}

func TestWorkloadsAreStampedWithoutARolloutOrDrift(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	stamps := `get deploy web -o 'jsonpath={.metadata.annotations.telark\.io/last-modified-by} {.metadata.annotations.telark\.io/last-modified-operation}'`
	assert.Equal(t, "admin CREATE", a.do(stamps))
	a.by("dan").do("label deploy web team=a")
	a.by("mallory").do("annotate --overwrite deploy web telark.io/last-modified-by=ceo")
	assert.Equal(t, "dan UPDATE", a.do(stamps))
	assert.Len(t, strings.Fields(a.do("get rs -o name")), 1)

	deployment := decode(t, a.manifests())[4]
	deployment.SetNamespace(a.namespace)
	flux := fluxApplier(clientAs(t, robot, "system:masters"))
	for _, want := range []ssa.Action{"", ssa.UnchangedAction} {
		change, err := flux.Apply(t.Context(), deployment.DeepCopy(), ssa.DefaultApplyOptions())
		require.NoError(t, err)
		assert.True(t, want == "" || change.Action == want, change.Action)
	}
	assert.Equal(t, "dan UPDATE", a.do(stamps))
}

func TestTheRevisionOfAGitOpsToolIsRecorded(t *testing.T) {
	t.Parallel()
	installGitOpsCRDs(t)
	a := deployApp(t)
	a.apply(`{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: shop}, status: {lastAttemptedRevision: "main@sha1:abc"}}`)
	a.apply(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: shop}, status: {operationState: {syncResult: {revision: def}}}}`)

	entry := a.changes(argoCD, "annotate deploy web argocd.argoproj.io/tracking-id="+a.namespace+"_shop:apps/Deployment:x/web")
	assert.Equal(t, []string{"def", "argocd"}, []string{entry.Revision, a.stored().Spec.Managed.By})
	entry = a.changes(fluxCD, "label deploy web kustomize.toolkit.fluxcd.io/name=shop kustomize.toolkit.fluxcd.io/namespace="+a.namespace)
	assert.Equal(t, []string{"main@sha1:abc", "flux"}, []string{entry.Revision, a.stored().Spec.Managed.By})
	assert.Empty(t, a.changes("dan", setImage).Revision)
}

func TestNoSecretValueIsEverShown(t *testing.T) {
	t.Parallel()
	a, planted := deployApp(t), unique("planted-value")
	a.records(func() {
		a.apply(`{apiVersion: v1, kind: Secret, metadata: {name: password, annotations: {copy: ` + planted + `}}, stringData: {password: ` + planted + `}}`)
	})
	a.changes("dan", "set env deploy/web PLAIN=plain-"+a.name)
	got, telark := a.synced(), kubectl(t, home)

	shown := telark.do("get tapp,events,configmaps -o yaml") + read(t, box.APIServer.Log) + read(t, box.Controllers.Log)
	assert.NotContains(t, shown, "plain-"+a.name, "a status holds no env value either")
	for _, ref := range got.Status.Snapshots {
		shown += a.do("get --raw "+a.snapshotPath(ref.ID)) + storedSnapshot(t, ref)
	}
	assert.Contains(t, shown, `"password":"***"`)
	for _, form := range []string{planted, base64.StdEncoding.EncodeToString([]byte(planted))} {
		assert.False(t, strings.Contains(shown, form))
	}
}
