package integration

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// In these commands APP is the application, NS its namespace and RS the ReplicaSet of web.
const (
	setImage     = "set image deploy/web server=web:v2"
	scaleUp      = "scale deploy/web --replicas=2"
	editConfig   = `patch configmap settings -p '{"data":{"colour":"red"}}'`
	createPod    = "run fresh --labels=app=APP --image="
	addEphemeral = `patch pod bare --subresource=ephemeralcontainers -p '{"spec":{"ephemeralContainers":[{"name":"debug","image":"evil/tools"}]}}'`
	adopt        = `patch secret password -p '{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"Pod","name":"gone","uid":"1"}]}}'`
	deleteNS     = "delete namespace NS"
	editOdd      = `patch lookalike odd --type=merge -p '{"spec":{"replicas":3}}'`
	editEmpty    = `patch lookalike empty --type=merge -p '{"spec":{"template":{"spec":{"containers":[{"image":"evil/x"}]}}}}'`
	keepClaims   = `patch sts db -p '{"spec":{"persistentVolumeClaimRetentionPolicy":{"whenScaled":"Delete"}}}'`
)

func patchPod(spec string) string {
	return `patch deploy web -p '{"spec":{"template":{"spec":` + spec + `}}}'`
}

var templateCases = []struct {
	policy          v1alpha1.PlanPolicy
	refuses, passes []string
}{
	{
		policy:  v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockCreate},
		refuses: []string{createPod + "x:v1", "create deployment APP --image=x:v1"},
		passes:  []string{setImage, "delete deploy web", "create configmap elsewhere --namespace=default"},
	},
	{
		policy: v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockUpdate},
		refuses: []string{
			setImage, scaleUp, "scale sts/db --replicas=1", "scale rs/RS --replicas=0", "set image rs/RS server=web:v2", editConfig,
			"set image pod/bare server=bare:v2", addEphemeral, adopt, editOdd, editEmpty,
			`patch pod bare --subresource=resize -p '{"spec":{"containers":[{"name":"server","resources":{"requests":{"cpu":"20m"}}}]}}'`,
			"label deploy web app-", "label pod -l role=web role-", "annotate service web note=x",
			`patch secret password -p '{"metadata":{"finalizers":["example.com/new"]}}'`,
			`patch configmap settings --type=json -p '[{"op":"remove","path":"/data"}]'`,
		},
		passes: []string{createPod + "x:v1", "delete pod bare", "annotate --overwrite deploy web deployment.kubernetes.io/revision=9"},
	},
	{
		policy: v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockDelete},
		refuses: []string{
			"delete deploy web", "delete rs RS", "delete pod bare", "delete lookalike odd", deleteNS, adopt, keepClaims,
			`patch job migrate -p '{"spec":{"ttlSecondsAfterFinished":0}}'`,
		},
		passes: []string{setImage, editOdd, editEmpty, createPod + "x:v1"},
	},
	{
		policy: v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockImageTypes, Params: &v1alpha1.PolicyParams{ImagePatterns: []string{"evil/*", "web:v?-rc", "legacy/*", "a.b"}}},
		refuses: []string{
			"set image deploy/web server=evil/web:v2", "set image deploy/web init=evil/a/b", "set image sts/db server=web:v2-rc",
			"set image ds/agent server=evil/x", "set image cronjob/report server=evil/x", "set image rs/RS server=evil/x",
			createPod + "evil/x", addEphemeral, "set image deploy/web legacy=legacy/sidecar:v2",
		},
		passes: []string{
			setImage, scaleUp, editEmpty, editOdd, createPod + "not-evil/x", createPod + "web:v22-rc", createPod + "web:v2-rc1", createPod + "axb",
		},
	},
	{
		policy: v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockImageTags, Params: &v1alpha1.PolicyParams{Tags: []string{"latest", "5000", "v1.0"}}},
		refuses: []string{
			"set image deploy/web server=web:latest", "set image deploy/web init=init", "set image cronjob/report server=registry:5000/report",
			"set image deploy/web server=x:v1.0@sha256:abc", addEphemeral,
		},
		passes: []string{setImage, editEmpty, "set image deploy/web server=x@sha256:5000", createPod + "registry:5000/x:v2", createPod + "x:latest-1", createPod + "x:v1x0"},
	},
	{
		policy: v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockReplicaScaling},
		refuses: []string{
			scaleUp, "scale deploy/web --replicas=0", "scale sts/db --replicas=1", "scale rs/RS --replicas=4", `patch deploy web -p '{"spec":{"replicas":2}}'`,
			`patch hpa db -p '{"spec":{"minReplicas":3}}'`, "create -f testdata/autoscaler.yaml",
		},
		passes: []string{setImage, editOdd, "label hpa db team=a"},
	},
	{
		policy: v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockStorageChanges},
		refuses: []string{
			"label pvc data team=a", "delete pvc data", deleteNS, keepClaims, patchPod(`{"volumes":[{"name":"scratch","emptyDir":{}}]}`),
			patchPod(`{"volumes":[{"name":"data","persistentVolumeClaim":{"claimName":"other"}}]}`),
		},
		passes: []string{setImage, editConfig, editOdd, "set image cronjob/report server=report:v2", "delete deploy web"},
	},
	{
		policy:  v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockConfigSecretResourceChanges},
		refuses: []string{editConfig, `patch secret password -p '{"stringData":{"password":"two"}}'`, "delete secret password", adopt, deleteNS},
		passes:  []string{setImage, "create configmap fresh"},
	},
	{
		policy: v1alpha1.PlanPolicy{TemplateID: v1alpha1.BlockWorkloadConfigMountChanges},
		refuses: []string{
			patchPod(`{"containers":[{"name":"server","volumeMounts":[{"name":"data","mountPath":"/data"}]}]}`),
			patchPod(`{"volumes":[{"name":"settings","configMap":{"name":"other"}}]}`),
			patchPod(`{"initContainers":[{"name":"init","envFrom":[{"secretRef":{"name":"password"}}]}]}`),
			"set env cronjob/report --from=secret/password",
			`patch sts db --type=json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/envFrom"}]'`,
		},
		passes: []string{
			setImage, editConfig, editOdd, "set env deploy/web PLAIN=2", patchPod(`{"volumes":[{"name":"scratch","emptyDir":{}}]}`),
			patchPod(`{"containers":[{"name":"extra","image":"extra:v1"}]}`),
		},
	},
}

// alwaysPass is what a running cluster does, and what changes nothing.
var alwaysPass = []string{
	`patch deploy web --subresource=status -p '{"status":{"collisionCount":1}}'`,
	`patch configmap settings --type=json -p '[{"op":"remove","path":"/metadata/finalizers"}]'`,
	`patch lease leader -p '{"spec":{"holderIdentity":"a"}}'`,
	"scale deploy/web --replicas=1",
	"label secret sh.helm.release.v1.web.v1 status=failed",
	"delete secret sh.helm.release.v1.web.v1",
}

// workloads is testdata/workloads.yaml, running in a namespace of its own.
type workloads struct {
	shell
	namespace, app, manifests string
	expand                    func(string) string
}

func deployWorkloads(t *testing.T) workloads {
	t.Helper()
	w := workloads{namespace: newNamespace(t), app: unique("app")}
	w.shell, w.manifests = kubectl(t, w.namespace), strings.ReplaceAll(read(t, "testdata/workloads.yaml"), "APP", w.app)
	w.apply(w.manifests)
	w.do("rollout status deploy/web")
	w.expand = strings.NewReplacer("APP", w.app, "NS", w.namespace, "RS", w.do("get rs -o jsonpath={.items[0].metadata.name}")).Replace
	return w
}

// discovered waits until the application is in the inventory.
func (w workloads) discovered() *v1alpha1.Application {
	w.t.Helper()
	return app{w.shell, w.app, w.namespace}.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.EqualValues(c, 10, status.ResourceCount)
	})
}

// tries runs the command as a server-side dry-run, which admission treats as it would the write.
func (w workloads) tries(command string) (string, error) {
	return w.try(w.expand(command) + " --dry-run=server")
}

// refusalOrWarning matches kube-apiserver's words, or Kyverno's.
var refusalOrWarning = map[bool]string{false: `is forbidden|Warning: Validation failed`, true: `Policy telark-\S+ failed`}[underKyverno]

func TestTemplatesRefuseWhatTheyNameAndNothingElse(t *testing.T) {
	t.Parallel()
	for _, c := range templateCases {
		t.Run(string(c.policy.TemplateID), func(t *testing.T) {
			t.Parallel()
			w := deployWorkloads(t)
			w.discovered()
			for _, variant := range []struct {
				mode  v1alpha1.PlanMode
				scope v1alpha1.PlanScope
			}{
				{v1alpha1.ModeEnforce, planSpec(w.namespace).Scope},
				{v1alpha1.ModeAudit, planSpec(w.namespace).Scope},
				{v1alpha1.ModeEnforce, appScope(w.app)},
			} {
				spec, mode := planSpec(w.namespace), variant.mode
				spec.Mode, spec.Scope, spec.Policies = mode, variant.scope, []v1alpha1.PlanPolicy{c.policy}
				p := freeze(t, spec)
				for _, command := range c.refuses {
					out, err := w.tries(command)
					assert.Equal(t, mode == v1alpha1.ModeEnforce, err != nil, "%v: %s\n%s", variant, command, out)
					assert.Regexp(t, `plan "`+p.name+`" .*rule `+string(c.policy.TemplateID), out, "%v: %s", variant, command)
					assert.Regexp(t, refusalOrWarning, out)
					assert.NotContains(t, out, "immutable")
				}
				passes := slices.Concat(c.passes, alwaysPass)
				if mode == v1alpha1.ModeAudit {
					passes = passes[:1] // The expressions are those of the other mode.
				}
				for _, command := range passes {
					out, err := w.tries(command)
					assert.NoError(t, err, "%v: %s\n%s", variant, command, out)
					assert.NotContains(t, out, p.name, "%v: %s", variant, command)
				}
				assert.NotContains(t, w.reading(w.manifests).do("apply --server-side --force-conflicts --dry-run=server -f -"), p.name)
				p.cancel()
			}
		})
	}
}
