package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func TestNoDataIsLostAtSecondHand(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.apply(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {replicas: 2,
  persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete, whenScaled: Delete},
  selector: {matchLabels: {app: ` + a.name + `}}, template: {metadata: {labels: {app: ` + a.name + `}}, spec: {containers: [{name: db, image: "db:1"}]}},
  volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]}}`)
	a.do("rollout status sts/db")
	owner := &rbacv1.ClusterRole{ObjectMeta: metav1.ObjectMeta{Name: a.name}}
	require.NoError(t, admin.Create(t.Context(), owner))
	settings := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: "settings"}}
	require.NoError(t, controllerutil.SetOwnerReference(owner, settings, scheme))
	require.NoError(t, admin.Create(t.Context(), settings))
	p := freeze(t, planSpec(a.namespace, v1alpha1.BlockDelete))

	a.refused(`patch sts db -p '{"spec":{"replicas":1}}'`, p.name)
	a.refused("delete crd deployments.example.com --dry-run=server", "Telark protection plan")
	a.do("scale sts/db --replicas=1")
	require.NoError(t, admin.Delete(t.Context(), owner))
	awaitsSubresource(p, "violations", func(c *assert.CollectT, list *v1beta1.ViolationList) {
		for _, user := range []string{"statefulset-controller", "generic-garbage-collector"} {
			assert.Contains(c, toJSON(t, list), "kube-system:"+user)
		}
	})
	a.do("get pvc/data-db-1 configmap/settings")

	a.do("scale sts/db --replicas=3")
	eventually(t, func(c *assert.CollectT) {
		assert.NoError(c, admin.Get(t.Context(), client.ObjectKey{Namespace: a.namespace, Name: "db-2"}, &corev1.Pod{}), "it can still scale up")
	})
}

func TestAPlanForAnApplicationCoversWhatItUsesAndWhatSelectsIt(t *testing.T) {
	t.Parallel()
	a := newApp(t)
	a.do("create deployment neighbour --image=other:v1")
	a.apply(strings.Replace(a.manifests(), "{name: settings}\ndata", "{name: settings, labels: {app: neighbour}}\ndata", 1))
	assert.NotContains(t, toJSON(t, a.isHealthyAt(1).Status.Resources), "settings")
	p := freeze(t, a.planSpec(v1alpha1.BlockAll))

	for _, command := range []string{
		editConfig, "label serviceaccount default a=b", "label namespace " + a.namespace + " a=b",
		"create pdb budget --min-available=1 --selector=app=" + a.name, "create ingress second --rule=/=web:80",
		"expose deploy/neighbour --name=second --port=80 --selector=app=" + a.name,
		"run intruder --image=x --labels=app.kubernetes.io/name=other,app=" + a.name,
	} {
		a.refused(command, p.name)
	}
	a.do("create pdb budget --min-available=1 --selector=app=neighbour")
	a.do("expose deploy/neighbour --port=80")
}

func TestARefusedHelmUninstallLeavesAReleaseThatCanBeUpgraded(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	run := func(command string) (string, error) { return helm(t, command+" --namespace "+namespace) }
	upgrade := "upgrade --install paint ../test/integration/testdata/chart --set colour="
	out, err := run(upgrade + "blue")
	require.NoError(t, err, out)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockDelete))
	out, err = run("uninstall paint")
	require.Error(t, err, out)
	out, err = run(upgrade + "red")
	require.NoError(t, err, out)

	// An uninstall that deletes nothing frozen goes through, although Helm cannot mark it first.
	p.cancel()
	freeze(t, planSpec(namespace, v1alpha1.BlockStorageChanges))
	out, err = run("uninstall paint")
	require.NoError(t, err, out)
	assert.Empty(t, kubectl(t, namespace).do("get secrets -o name"))
}

func TestSideDoorsAreRecordedAsViolations(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	spec := planSpec(a.namespace, v1alpha1.BlockUpdate)
	spec.Description = new("See the \"runbook\":\nit is immutable.")
	p := freeze(t, spec)
	dave := a.by("dave")
	awaitsSubresource(p, "violations", func(c *assert.CollectT, list *v1beta1.ViolationList) { // The webhook follows the plan a moment later.
		dave.refused("label namespace "+a.namespace+" a=b", `See the "runbook": it is unchangeable.`, "kubectl telark status")
		assert.Contains(c, toJSON(t, list), `"kind":"Namespace"`)
	})
	dave.refused(`patch deploy web --subresource=status -p '{"metadata":{"annotations":{"a":"b"}}}'`, p.name)
	awaitsSubresource(p, "violations", func(c *assert.CollectT, list *v1beta1.ViolationList) {
		assert.Contains(c, toJSON(t, list), `"subresource":"status"`)
	})
}

// It runs alone, because it changes the excluded namespaces and freezes kube-system.
func TestRefusalsInKubeSystemAreRecorded(t *testing.T) {
	telark := kubectl(t, home)
	telark.do(`patch tcfg default --type=merge -p '{"spec":{"excludedNamespaces":["default"]}}'`)
	t.Cleanup(func() { telark.do(`patch tcfg default --type=merge -p '{"spec":{"excludedNamespaces":null}}'`) })
	p := freeze(t, planSpec(metav1.NamespaceSystem, v1alpha1.BlockCreate))
	awaitsSubresource(p, "violations", func(c *assert.CollectT, list *v1beta1.ViolationList) {
		kubectl(t, metav1.NamespaceSystem).refused("create configmap late", p.name)
		assert.Contains(c, toJSON(t, list), `"name":"late"`)
	})
}
