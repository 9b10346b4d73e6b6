package integration

import (
	"crypto/x509/pkix"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/platform/certs"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func helm(t *testing.T, command string) (string, error) {
	cmd := box.Command(t.Context(), "helm", strings.Fields(command)...)
	cmd.Dir = filepath.Join(box.Root, "charts")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// script runs one of the repository's scripts with the sandbox's kubectl.
func script(t *testing.T, dir, path string, args ...string) (string, error) {
	cmd := exec.CommandContext(t.Context(), filepath.Join(box.Root, path), args...)
	cmd.Dir, cmd.Env = dir, box.Command(t.Context(), "kubectl").Env
	cmd.Env = append(cmd.Env, "PATH="+filepath.Join(box.Dir, "bin")+":"+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestTheChartsLintAndRenderTheSameValidObjectsEachTime(t *testing.T) {
	t.Parallel()
	out, err := helm(t, "lint --strict --kube-version 1.33.0 telark telark-crds")
	require.NoError(t, err, out)
	installCRD(t, "monitoring.coreos.com", "v1", "ServiceMonitor", "servicemonitors")
	installCRD(t, "cert-manager.io", "v1", "Certificate", "certificates")
	installCRD(t, "cert-manager.io", "v1", "Issuer", "issuers")

	for _, release := range []string{
		"telark-crds telark-crds",
		"telark telark --set networkPolicy.enabled=true,networkPolicy.controlPlaneCIDRs={192.0.2.0/24},serviceMonitor.enabled=true," +
			"certificates.certManager.enabled=true,image.pullSecrets={pull},exemptions.operators.keda=null," +
			"console.enabled=true,console.url=https://Telark.example.com:8443/,console.ingress.enabled=true,console.ingress.tlsSecret=tls",
	} {
		rendered, err := helm(t, "template --namespace telark "+release)
		require.NoError(t, err, rendered)
		again, _ := helm(t, "template --namespace telark "+release)
		assert.Equal(t, rendered, again)
		assert.NotContains(t, rendered, "insecureSkipTLSVerify")
		// Under other names, since the sandbox's Services are of another type.
		rendered = strings.ReplaceAll(rendered, "kind: Service\nmetadata:\n  name: ", "kind: Service\nmetadata:\n  name: fresh-")
		applied := shell{t: t}.reading(rendered).do("apply --server-side --field-manager=helm --force-conflicts --dry-run=server --validate=strict -f -")
		assert.NotContains(t, applied, "Warning")
	}
	// The namespace enforces the restricted profile, so there are pods only if they meet it.
	kubectl(t, home).awaits("get deploy -o jsonpath={.items[*].status.readyReplicas}", "2 2")
}

func TestTheChartRefusesOldClustersAndBadValues(t *testing.T) {
	t.Parallel()
	for flags, saying := range map[string]string{
		"--kube-version 1.32.9":                ">=1.33",
		"--set app.crdGuard.mode=enforced":     "crdGuard/mode",
		"--set snapshot.budget=1Gi":            "snapshot",
		"--set console.enabled=true":           "needs console.url",
		"--set console.url=http://example.com": "console/url",
		"--set console.enabled=true,console.url=https://example.com,console.httpRoute.enabled=true": "needs console.httpRoute.parentRefs",
	} {
		out, err := helm(t, "template telark telark "+flags)
		assert.Error(t, err, flags)
		assert.Contains(t, out, saying)
	}
}

// A life is a frozen application with some history.
type life struct {
	app
	plan     plan
	approval v1alpha1.PlanApprovalStatus
	status   v1alpha1.ApplicationStatus
}

func newLife(t *testing.T) life {
	a := deployApp(t)
	a.changes("erin", rotateSecret)
	spec := inProduction(a.planSpec(v1alpha1.BlockUpdate))
	spec.AllowRollback = new(true)
	p := freeze(t, spec)
	kubectl(t, home).as(otherAuthor).do(p.edit(`{"mode":"audit"}`))
	return life{a, p, p.settles(v1alpha1.PhaseActive).Status.Approval, a.stored().Status}
}

func (l life) isWhole() {
	l.t.Helper()
	l.awaits(setImage+" --dry-run=server", l.plan.name)
	assert.Equal(l.t, l.approval, l.plan.settles(v1alpha1.PhaseActive).Status.Approval)
	kubectl(l.t, home).as(otherAuthor).refused(l.plan.approval(), ownChange)
	assert.Equal(l.t, l.status.History, l.synced().Status.History)
	l.rollsBack(`{"generation":1,"includeSecrets":true}`, v1alpha1.RollbackSuccess)
	assert.Equal(l.t, "first-password", l.do(`get secret password -o 'go-template={{.data.password | base64decode}}'`))
}

func TestUninstallingLeavesNothingInTheWayAndReinstallingFindsAllWhole(t *testing.T) {
	l, cluster := newLife(t), kubectl(t, home)
	require.NoError(t, box.Uninstall(t.Context()))
	eventually(t, func(c *assert.CollectT) {
		left := cluster.do("get apiservices,mutatingwebhookconfigurations,validatingadmissionpolicies,validatingadmissionpolicybindings,clusterroles -o name")
		assert.NotContains(c, strings.Replace(left, "v1alpha1.telark.io", "", 1), "telark")
	})
	l.awaits(setImage+" --dry-run=server", "image updated")

	require.NoError(t, box.Upgrade(t.Context(), box.Values))
	cluster.do("api-resources --api-group=telark.io")
	l.isWhole()
}

func TestABackupRestoresPlansApprovalsHistoryAndSnapshots(t *testing.T) {
	l, file := newLife(t), filepath.Join(t.TempDir(), "backup.json")
	run := func(action string) {
		out, err := script(t, "", "artifacts/backup.sh", action, file, "--as=backup", "--as-group=system:masters")
		require.NoError(t, err, out)
	}
	box.Controllers.Stop()
	run("save")
	lost := kubectl(t, home).asPrivileged("backup")
	lost.do("delete protectionplans.v1alpha1.telark.io/" + l.plan.name + " applications.v1alpha1.telark.io/" + l.name)
	lost.do("delete secret telark-snapshot-keys telark-fingerprint-key")
	lost.do("delete " + secretOf(l.status.Snapshots[0]))
	run("restore")
	require.NoError(t, box.Controllers.Start(t.Context()))
	l.isWhole()
}

// servesWithoutFail calls both of Telark's servers through kube-apiserver until done.
func servesWithoutFail(a app, done func() bool) {
	a.t.Helper()
	web := &appsv1.Deployment{}
	web.Namespace, web.Name = a.namespace, "web"
	for i, deadline := 0, time.Now().Add(time.Minute); !done(); i++ {
		require.True(a.t, time.Now().Before(deadline))
		require.NoError(a.t, admin.List(a.t.Context(), &v1beta1.CategoryList{}))
		user := fmt.Sprint("user-", i)
		require.NoError(a.t, clientAs(a.t, user, "system:masters").Patch(a.t.Context(), web,
			client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"labels":{"by":%q}}}`, user))))
		require.Equal(a.t, user, web.Annotations["telark.io/last-modified-by"], "the observer fails open, so its stamp is the proof")
	}
}

const getBundles = "get apiservice/v1beta1.telark.io mutatingwebhookconfiguration/telark-observer -o jsonpath={..caBundle}"

func TestCertificatesRotateWithNoFailedRequest(t *testing.T) {
	a, telark := deployApp(t), kubectl(t, home)
	box.Controllers.Stop()
	box.APIServer.Stop()
	telark.do("delete secret telark-apiserver-ca telark-observer-ca")
	withValues(t, "certificates: {lifetime: 12s}")

	first := strings.Fields(telark.do(getBundles))
	servesWithoutFail(a, func() bool { // Until the first authorities have expired and gone.
		now := telark.do(getBundles)
		return !strings.Contains(now, first[0][:400]) && !strings.Contains(now, first[1][:400])
	})
	drift, err := helm(t, "get manifest telark --namespace telark")
	require.NoError(t, err)
	assert.Empty(t, shell{t: t}.reading(drift).do("diff --server-side --force-conflicts -f -"), "the injected authorities are no drift")
}

func TestACertificateFromCertManagerIsServed(t *testing.T) {
	installCRD(t, "cert-manager.io", "v1", "Certificate", "certificates")
	installCRD(t, "cert-manager.io", "v1", "Issuer", "issuers")
	a, telark := deployApp(t), kubectl(t, home)
	authority, err := certs.NewAuthority("theirs", time.Now(), time.Hour)
	require.NoError(t, err)
	pair, err := authority.Issue(pkix.Name{}, "telark-apiserver.telark.svc", "telark-observer.telark.svc")
	require.NoError(t, err)
	telark.apply(`{apiVersion: v1, kind: Secret, metadata: {name: telark-tls}, data: ` +
		toJSON(t, map[string][]byte{"tls.crt": pair.Cert, "tls.key": pair.Key, "ca.crt": authority.Cert}) + `}`)

	withValues(t, "certificates: {certManager: {enabled: true}}")
	assert.Equal(t, 5, strings.Count(telark.do(getBundles), strings.Trim(toJSON(t, authority.Cert), `"`)))
	calls := 0
	servesWithoutFail(a, func() bool { calls++; return calls > 3 })
}
