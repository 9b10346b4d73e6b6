package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// canIOutput repeats the fields of can-i -o json, which are promises.
type canIOutput struct {
	Allowed     bool
	User        string
	AllowedFrom time.Time
	Objects     []canIObject
}

type canIObject struct {
	Name, Namespace, Action, Outcome string
	Objections                       []struct{ Plan, Rule, Effect string }
}

// rules returns "plan rule" for each objection with the effect.
func (o canIObject) rules(effect string) []string {
	var rules []string
	for _, objection := range o.Objections {
		if objection.Effect == effect {
			rules = append(rules, objection.Plan+" "+objection.Rule)
		}
	}
	return rules
}

// canI requires an answer, and the exit code that goes with it.
func (p plugin) canI(flags string) (answer canIOutput) {
	p.t.Helper()
	got := p.run("can-i -o json " + flags)
	require.NoError(p.t, json.Unmarshal([]byte(got.stdout), &answer), got.stderr)
	require.Equal(p.t, map[bool]int{true: 0, false: 1}[answer.Allowed], got.code, got.stderr)
	return answer
}

// readerIn is the manifests that let a user get all in a namespace.
func readerIn(namespace, user string) string {
	return fmt.Sprintf(`apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader, namespace: %[1]s}
rules: [{apiGroups: ["*"], resources: ["*"], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader, namespace: %[1]s}
roleRef: {kind: Role, name: reader}
subjects: [{kind: User, name: %[2]s}]
---
`, namespace, user)
}

const gateSettings = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {colour: blue}\n"

func TestCanISaysWhichPlanRefusesAndWhenAllHaveEnded(t *testing.T) {
	t.Parallel()
	namespace, now := newNamespace(t), time.Now().UTC().Truncate(time.Second)
	hours := func(n time.Duration) time.Time { return now.Add(n * time.Hour) }
	kubectl(t, namespace).apply(readerIn(namespace, "viewer") + gateSettings)
	spec := planSpec(namespace, v1alpha1.BlockUpdate)
	spec.Exemptions = &v1alpha1.PlanExemptions{Groups: []string{"on-call"}}
	current := freeze(t, between(spec, hours(-1), hours(2)))
	next, waiting := createPlan(t, between(spec, hours(1), hours(5))), createPlan(t, inProduction(spec))
	next.settles(v1alpha1.PhaseScheduled)
	waiting.settles(v1alpha1.PhasePendingApproval)

	viewer := telark(t, "viewer").with("-n", namespace)
	viewer.reading(gateSettings).do("can-i -f -", "unchanged", "yes: no plan would refuse this for viewer")
	changed := viewer.reading(strings.Replace(gateSettings, "blue", "red", 1))
	out := changed.exits(1, "can-i -f -", "no: 1 of 1 object would be refused", "All would pass from "+hours(5).Format(time.RFC3339))
	assert.Regexp(t, namespace+`/ConfigMap/settings +update +refused +`+current.name+` +block-update +`+hours(2).Format(time.RFC3339), out.stdout)
	assert.Contains(t, out.stderr, `the plan "`+waiting.name+`", or an edit to it, is not in force yet`)

	later := changed.withEnv("TZ=Pacific/Auckland").canI("-f - --at " + hours(2).In(time.FixedZone("", -5*60*60)).Format(time.RFC3339))
	assert.Equal(t, []string{next.name + " block-update"}, later.Objects[0].rules("refused"))
	assert.Equal(t, hours(5), later.AllowedFrom)
	changed.do("can-i -f - -o yaml --at "+hours(5).Format(time.RFC3339), "allowed: true", "effect: pending")
	changed.do("can-i -f - --for-group on-call")
	changed.do("can-i -f - --as-group on-call")
	changed.do("can-i -f - --delete", "delete")
}

func TestCanINeverPassesBecauseItCouldNotFindOut(t *testing.T) {
	t.Parallel()
	namespace := newNamespace(t)
	p := freeze(t, planSpec(namespace, v1alpha1.BlockConfigSecretResourceChanges))
	viewer := telark(t, "viewer").with("-n", namespace).reading(gateSettings)

	viewer.exits(4, "can-i -f -", "<stdin>:1: you may not get "+namespace+"/ConfigMap/settings, and "+p.name+" could refuse it")
	viewer.reading("{apiVersion: v1, kind: Service, metadata: {name: web}}").do("can-i -f -", "but no plan could refuse it")
	telark(t, "stranger").reading(gateSettings).exits(4, "can-i -f -", "telark-viewer", "with --telark-namespace")
	telark(t, "").reading(gateSettings).exits(5, "can-i -f - --telark-namespace "+namespace, "not installed in the namespace", "with --telark-namespace")
	telark(t, "").withEnv("KUBECONFIG="+tempFile(t, "")).reading(gateSettings).exits(3, "can-i -f -", "no cluster")

	viewer.exits(2, "can-i -f - --at 24/12/2026", "--at must be a time such as")
	viewer.exits(2, "can-i -f - --at=", "--at is empty")
	viewer.reading("# helm printed nothing\n").exits(2, "can-i -f -", "no manifest in -")
	viewer.reading(`
{apiVersion: v1, kind: Confgmap, metadata: {name: a}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: elsewhere}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: 1}}
`).exits(2, "can-i -f -", "<stdin>:2: kind: the cluster serves no Confgmap in v1", `<stdin>:4: metadata.namespace: is "elsewhere"`, "<stdin>:6: metadata.name: is missing")
}

func TestCanITakesAKindFromACRDAmongTheFiles(t *testing.T) {
	t.Parallel()
	crd := strings.ReplaceAll(read(t, "testdata/gadget-crd.yaml"), "differential", "unborn")
	got := telark(t, "").reading(crd + "---\n{apiVersion: unborn.example.com/v1, kind: Gadget, metadata: {name: a}}").canI("-f -")
	assert.Equal(t, []canIObject{
		{Name: "gadgets.unborn.example.com", Action: "create", Outcome: "allowed"},
		{Name: "a", Namespace: "default", Action: "create", Outcome: "allowed"},
	}, got.Objects)
}

func TestCanIFindsManifestsOfEveryKindUnchangedOnceDeployedAndSeesWhatADeployRemoves(t *testing.T) {
	t.Parallel()
	for name, deploy := range map[string]func(t *testing.T, namespace, manifests string){
		"client-side apply": func(t *testing.T, namespace, manifests string) { kubectl(t, namespace).apply(manifests) },
		"server-side apply": func(t *testing.T, namespace, manifests string) {
			kubectl(t, namespace).reading(manifests).do("apply --server-side -f -")
		},
		"Helm 4": installWithHelm("--server-side=true"),
		"Helm 3": installWithHelm("--server-side=false"),
	} {
		t.Run(name, func(t *testing.T) {
			const sample = `
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: shrinks}, data: {%s kept: "1"}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: shrinks}
spec:
  selector: {matchLabels: {app: shrinks}}
  template:
    metadata: {labels: {app: shrinks}}
    spec: {containers: [{name: db, image: "db:1", env: [%s {name: KEPT, value: "1"}]}]}
---
{apiVersion: v1, kind: Service, metadata: {name: sticky}, spec: {type: LoadBalancer, sessionAffinity: ClientIP, ports: [{port: 80}]}}
`
			namespace := newNamespace(t)
			manifests := strings.ReplaceAll(read(t, "testdata/workloads.yaml"), "APP", unique("app")) + fmt.Sprintf(sample, `dropped: "1",`, `{name: DROPPED, value: "1"},`)
			deploy(t, namespace, manifests)
			got := telark(t, "").with("-n", namespace).reading(manifests).canI("-f -")
			require.Greater(t, len(got.Objects), 10)
			for _, object := range got.Objects {
				assert.Equal(t, "unchanged", object.Action, object.Name)
			}

			got = telark(t, "").with("-n", namespace).reading(fmt.Sprintf(sample, "", "")).canI("-f -")
			assert.Equal(t, []string{"update", "update"}, []string{got.Objects[0].Action, got.Objects[1].Action})
		})
	}
}

func installWithHelm(flags ...string) func(t *testing.T, namespace, manifests string) {
	return func(t *testing.T, namespace, manifests string) {
		chart := t.TempDir()
		require.NoError(t, os.CopyFS(chart, fstest.MapFS{
			"Chart.yaml":         {Data: []byte("{apiVersion: v2, name: all, version: 1.0.0}")},
			"templates/all.yaml": {Data: []byte(manifests)},
		}))
		args := append([]string{"install", "all", chart, "--namespace", namespace, "--disable-openapi-validation"}, flags...)
		output, err := box.Command(t.Context(), "helm", args...).CombinedOutput()
		require.NoError(t, err, string(output))
	}
}
