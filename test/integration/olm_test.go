package integration

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const olmUser = "system:serviceaccount:olm:olm-operator-serviceaccount"

// installOLMsCRDs takes them from the module that the bundle's generator pins.
func installOLMsCRDs(t *testing.T) {
	t.Helper()
	out, err := exec.Command("go", "-C", box.Root+"/hack/olm", "mod", "download", "-json", "github.com/operator-framework/api").Output()
	require.NoError(t, err, "%s", out)
	var module struct{ Dir string }
	require.NoError(t, json.Unmarshal(out, &module))
	var files string
	for _, plural := range []string{"catalogsources", "clusterserviceversions", "installplans", "operatorgroups", "subscriptions"} {
		files += " -f " + module.Dir + "/crds/operators.coreos.com_" + plural + ".yaml"
	}
	kubectl(t, home).do("apply --server-side --force-conflicts --validate=false" + files)
	eventually(t, func(c *assert.CollectT) {
		out, _ := kubectl(t, home).try("api-resources -o name --api-group=operators.coreos.com")
		assert.GreaterOrEqual(c, strings.Count(out, ".operators.coreos.com"), 5, out)
	})
}

// An olmWrite creates an object from its body, or with a name patches that one.
type olmWrite struct{ kind, name, body string }

func (w olmWrite) object(t *testing.T, namespace string) *unstructured.Unstructured {
	o := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(w.body), &o.Object))
	o.SetAPIVersion("operators.coreos.com/v1alpha1")
	if w.kind == "OperatorGroup" {
		o.SetAPIVersion("operators.coreos.com/v1")
	}
	o.SetKind(w.kind)
	o.SetNamespace(namespace)
	if o.SetName(w.name); w.name == "" {
		o.SetName("new")
	}
	return o
}

func (w olmWrite) try(t *testing.T, c client.Client, namespace string) error {
	o := w.object(t, namespace)
	if w.name == "" {
		return c.Create(t.Context(), o, client.DryRunAll)
	}
	return c.Patch(t.Context(), o, client.RawPatch(types.MergePatchType, []byte(toJSON(t, o))), client.DryRunAll)
}

func newInstallPlan(fields string) olmWrite {
	return olmWrite{"InstallPlan", "", "spec: {clusterServiceVersionNames: [db.v3], " + fields + "}"}
}

var (
	automaticUpgrade = newInstallPlan("approval: Automatic, approved: true, generation: 5")
	approveUpgrade   = olmWrite{"InstallPlan", "upgrade", "spec: {approved: true}"}
	annotateVersion  = olmWrite{"ClusterServiceVersion", "db.v2", "metadata: {annotations: {olm.targetNamespaces: a}}"}

	refusedForAll = []olmWrite{
		automaticUpgrade, approveUpgrade, newInstallPlan("approval: Manual, approved: true"),
		{"InstallPlan", "upgrade", "spec: {generation: 1}"},
		{"Subscription", "db", "spec: {channel: fast}"},
		{"Subscription", "db", "spec: {channel: null}"},
		{"Subscription", "db", "spec: {source: other}"},
		{"Subscription", "db", "spec: {sourceNamespace: other}"},
		{"Subscription", "db", "spec: {name: other}"},
		{"Subscription", "db", "spec: {startingCSV: db.v9}"},
		{"Subscription", "db", "spec: {installPlanApproval: Manual}"},
		{"CatalogSource", "catalog", "spec: {image: 'catalog:v2'}"},
		{"CatalogSource", "catalog", "spec: {address: 'localhost:1'}"},
		{"CatalogSource", "catalog", "spec: {configMap: other}"},
		{"CatalogSource", "catalog", "spec: {sourceType: configmap}"},
		{"OperatorGroup", "some", "spec: {targetNamespaces: [a]}"},
		{"OperatorGroup", "some", "spec: {targetNamespaces: null}"},
		{"OperatorGroup", "all", "spec: {selector: {matchLabels: {a: b}}}"},
		{"OperatorGroup", "all", "spec: {selector: {matchExpressions: [{key: a, operator: Exists}]}}"},
	}
	leftToOLM = []olmWrite{
		{"ClusterServiceVersion", "", "spec: {displayName: DB, replaces: db.v2, install: {strategy: deployment}}"},
		{"ClusterServiceVersion", "db.v2", "spec: {install: {spec: {deployments: []}}}"},
	}
	passesForAll = []olmWrite{
		annotateVersion,
		newInstallPlan("approval: Automatic, approved: true, generation: 1"),
		newInstallPlan("approval: Manual, approved: false, generation: 5"),
		{"InstallPlan", "newcomer", "spec: {approved: true}"},
		{"InstallPlan", "done", "metadata: {labels: {a: b}}"},
		{"ClusterServiceVersion", "", "spec: {displayName: Queue, install: {strategy: deployment}}"},
		{"Subscription", "", "spec: {name: queue, source: catalog, sourceNamespace: olm}"},
		{"Subscription", "db", "spec: {installPlanApproval: Automatic, startingCSV: '', config: {nodeSelector: {a: b}}}"},
		{"CatalogSource", "catalog", "spec: {updateStrategy: {registryPoll: {interval: 10m}}}"},
		{"OperatorGroup", "some", "spec: {targetNamespaces: [b, a]}"},
		{"OperatorGroup", "all", "{metadata: {annotations: {olm.providedAPIs: a}}, spec: {selector: {}}}"},
	}
)

func TestOperatorUpgradesAreHeldWhileOLMsUpkeepGoesOn(t *testing.T) {
	t.Parallel()
	installOLMsCRDs(t)
	namespace, application := newNamespace(t), unique("app")
	k := kubectl(t, namespace)
	k.do("create -f testdata/olm.yaml")
	k.do("create deployment " + application + " --image=db:v2")
	for name, manifest := range map[string]string{"upgrade": `{"kind":"ConfigMap","replaces":"db.v2"}`, "newcomer": `{"kind":"ConfigMap","replaces":""}`} {
		k.do(fmt.Sprintf(`patch installplan %s --subresource=status --type=merge -p '{"status":{"phase":"RequiresApproval","catalogSources":[],"plan":[
		  {"resolving":"a","status":"Unknown","resource":{"group":"","version":"","kind":"ClusterServiceVersion","name":"a","sourceName":"","sourceNamespace":"","manifest":%q}}]}}'`,
			name, manifest))
	}
	app{k, application, namespace}.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) { assert.NotZero(c, status.ResourceCount) })
	person, olm := clientAs(t, "developer", "system:masters"), clientAs(t, olmUser, "system:masters")

	for _, scope := range []v1alpha1.PlanScope{planSpec(namespace).Scope, appScope(application)} {
		spec := planSpec(namespace, v1alpha1.BlockOperatorUpgrades)
		spec.Scope = scope
		p := freeze(t, spec)
		expect := func(c client.Client, refused bool, writes []olmWrite) {
			t.Helper()
			for _, w := range writes {
				if err := w.try(t, c, namespace); !refused {
					assert.NoError(t, err, "%s: %v", scope.Type, w)
				} else if assert.True(t, isRefusal(err), "%s: %v: %v", scope.Type, w, err) {
					assert.ErrorContains(t, err, "(rule block-operator-upgrades)")
				}
			}
		}
		expect(person, true, refusedForAll)
		expect(olm, true, refusedForAll)
		expect(person, true, leftToOLM)
		expect(olm, false, leftToOLM)
		expect(person, false, passesForAll)
		expect(olm, false, passesForAll)

		answer := telark(t, "").reading(toJSON(t, automaticUpgrade.object(t, namespace))).canI("-f -")
		assert.Equal(t, []string{p.name + " block-operator-upgrades"}, answer.Objects[0].rules("refused"))
		k.refused(`patch subscription db --type=merge -p '{"spec":{"channel":"fast"}}'`, p.name)
		kubectl(t, home).awaits("get tplan "+p.name+" --subresource=violations -o yaml", "block-operator-upgrades")

		p.cancel()
		expect(olm, false, []olmWrite{automaticUpgrade, approveUpgrade})
	}

	// A full freeze lets OLM heal, and start no upgrade.
	freeze(t, planSpec(namespace, v1alpha1.BlockCreate, v1alpha1.BlockUpdate))
	assert.NoError(t, annotateVersion.try(t, olm, namespace))
	k.asPrivileged(olmUser).do("set image deploy/" + application + " db=db:v3")
	assert.ErrorContains(t, annotateVersion.try(t, person, namespace), "block-update")
	assert.ErrorContains(t, automaticUpgrade.try(t, olm, namespace), "block-create")
}
