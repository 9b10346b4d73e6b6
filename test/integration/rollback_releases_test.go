package integration

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/inventory"
)

// A bundle is the objects of one release of an application, as its files have them.
type bundle []*unstructured.Unstructured

func (a app) generateBundle(random *rand.Rand) bundle {
	digit := func() int { return 1 + random.IntN(3) }
	generator := template.Must(template.New("").Funcs(template.FuncMap{
		"digit": digit,
		"list":  func(items ...string) []string { return items },
		"pick":  func(choices ...string) string { return choices[random.IntN(len(choices))] },
		"maybe": func(format string) string { return []string{"", fmt.Sprintf(format, digit())}[random.IntN(2)] },
	}).Parse(strings.ReplaceAll(read(a.t, "testdata/generated.yaml"), "APP", a.name)))
	var text strings.Builder
	require.NoError(a.t, generator.Execute(&text, nil))
	objects := decode(a.t, text.String())
	for _, obj := range objects {
		obj.SetNamespace(a.namespace)
	}
	return objects
}

func kindAndName(obj *unstructured.Unstructured) string { return obj.GetKind() + "/" + obj.GetName() }

func (b bundle) find(other *unstructured.Unstructured) *unstructured.Unstructured {
	if i := slices.IndexFunc(b, func(obj *unstructured.Unstructured) bool { return kindAndName(obj) == kindAndName(other) }); i >= 0 {
		return b[i].DeepCopy()
	}
	return nil
}

func (b bundle) marked(mark func(*unstructured.Unstructured)) (copies bundle) {
	for _, obj := range b {
		copies = append(copies, obj.DeepCopy())
		mark(copies[len(copies)-1])
	}
	return copies
}

func (b bundle) text(t *testing.T) string {
	var text strings.Builder
	for _, obj := range b {
		fmt.Fprintf(&text, "---\n%s\n", toJSON(t, obj))
	}
	return text.String()
}

// A deployTool deploys with no flag that would get it past a conflict, unless the real tool has one.
type deployTool struct {
	name   string
	deploy func(app, bundle)
	// prunes is true if the tool deletes the objects that a release drops.
	prunes bool
}

var deployTools = []deployTool{
	{name: "kubectl apply", deploy: withKubectl("")},
	{name: "server-side apply", deploy: withKubectl("--server-side")},
	// Helm 4 merges as Helm 3 does for a release that is not applied server-side.
	{name: "Helm 3", deploy: withHelm("--server-side=false"), prunes: true},
	{name: "Helm 4", deploy: withHelm(), prunes: true},
	{name: "Flux", deploy: withFlux},
	{name: "Argo CD", deploy: withArgoCD},
}

func withKubectl(flags string) func(app, bundle) {
	return func(a app, b bundle) {
		a.reading(b.text(a.t)).do("apply --validate=false --openapi-patch=false -f - " + flags)
	}
}

// withArgoCD runs the code of kubectl apply, as Argo CD does.
func withArgoCD(a app, b bundle) {
	withKubectl("--field-manager=argocd-controller")(a, b.marked(func(obj *unstructured.Unstructured) {
		obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{"argocd.argoproj.io/tracking-id": a.name + ":" + kindAndName(obj)}))
	}))
}

func withFlux(a app, b bundle) {
	options := ssa.DefaultApplyOptions()
	options.Cleanup.FieldManagers = []ssa.FieldManager{
		{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationApply},
		{Name: "kubectl", OperationType: metav1.ManagedFieldsOperationUpdate},
	}
	flux, objects := fluxApplier(admin), b.marked(func(*unstructured.Unstructured) {})
	flux.SetOwnerLabels(objects, a.name, a.namespace)
	_, err := flux.ApplyAll(a.t.Context(), objects, options)
	require.NoError(a.t, err)
}

func withHelm(flags ...string) func(app, bundle) {
	return func(a app, b bundle) { a.helmUpgrade(b.text(a.t), flags...) }
}

// helmUpgrade installs or upgrades the release "web" from a chart with one template.
func (a app) helmUpgrade(manifests string, flags ...string) {
	a.t.Helper()
	chart := a.t.TempDir()
	require.NoError(a.t, os.Mkdir(filepath.Join(chart, "templates"), 0o700))
	require.NoError(a.t, os.WriteFile(filepath.Join(chart, "Chart.yaml"), []byte("{apiVersion: v2, name: web, version: 1.0.0}"), 0o600))
	require.NoError(a.t, os.WriteFile(filepath.Join(chart, "templates", "all.yaml"), []byte(manifests), 0o600))
	a.helm(append([]string{"upgrade", "--install", "--disable-openapi-validation", "web", chart}, flags...)...)
}

func (a app) helm(args ...string) string {
	a.t.Helper()
	out, err := box.Command(a.t.Context(), "helm", append(args, "--namespace", a.namespace)...).CombinedOutput()
	require.NoError(a.t, err, "helm %s\n%s", args, out)
	return string(out)
}

// ship deploys a bundle, and deletes what the earlier ones had beyond it if the tool does not.
func (tool deployTool) ship(a app, b bundle, earlier ...bundle) {
	tool.deploy(a, b)
	for _, obj := range slices.Concat(earlier...) {
		if !tool.prunes && b.find(obj) == nil {
			require.NoError(a.t, client.IgnoreNotFound(admin.Delete(a.t.Context(), obj.DeepCopy())))
		}
	}
}

// installOptionalKinds gives a schemaless CRD to each kind of the inventory that Kubernetes lacks.
func installOptionalKinds(t *testing.T) {
	optional := slices.DeleteFunc(slices.Clone(inventory.Kinds), func(kind inventory.Kind) bool { return scheme.Recognizes(kind.GroupVersionKind()) })
	for _, kind := range optional {
		crd := decode(t, fmt.Sprintf(`{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
  metadata: {name: %s, annotations: {api-approved.kubernetes.io: unapproved}},
  spec: {group: %s, scope: Namespaced, names: {plural: %s, kind: %s}, versions: [
    {name: %s, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`,
			kind.GroupResource(), kind.Group, kind.Resource, kind.Name, kind.Version))[0]
		require.NoError(t, client.IgnoreAlreadyExists(admin.Create(t.Context(), crd)))
	}
	eventually(t, func(c *assert.CollectT) {
		for _, kind := range optional {
			_, err := admin.RESTMapper().RESTMapping(kind.GroupVersionKind().GroupKind(), kind.Version)
			assert.NoError(c, err)
		}
	})
}
