package integration

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// openByDesign lists what every freeze allows a person. The first three store nothing.
var openByDesign = []string{"localsubjectaccessreviews", "serviceaccounts/token", "pods/log", "events", "leases", "pods/eviction"}

// connects reports whether a subresource opens a connection to a pod, and so writes no object.
func connects(resource metav1.APIResource) bool { return strings.HasSuffix(resource.Kind, "Options") }

// Each patch leaves the word "sidedoor" in the object, or changes its replicas.
var sideDoorPatches = []string{
	`{"metadata":{"labels":{"sidedoor":"open"}}}`,
	`{"metadata":{"annotations":{"sidedoor":"open"}}}`,
	`{"metadata":{"finalizers":["example.com/sidedoor"]}}`,
	`{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"ConfigMap","name":"sidedoor","uid":"1"}]}}`,
	`{"spec":{"replicas":7}}`,
	`{"spec":{"ephemeralContainers":[{"name":"sidedoor","image":"a"}]}}`,
}

var sideDoorTrace = regexp.MustCompile(`.{0,40}(sidedoor|"replicas":7|deletionTimestamp)`)

func TestNoWriteToAnyKindOrSubresourceGetsPastAFullFreeze(t *testing.T) {
	t.Parallel()
	ctx, namespace := t.Context(), newNamespace(t)
	samples := map[string]*unstructured.Unstructured{}
	for _, obj := range decode(t, "---\n"+read(t, "testdata/every_kind.yaml")) {
		obj.SetNamespace(namespace)
		if err := admin.Create(ctx, obj.DeepCopy()); !meta.IsNoMatchError(err) { // Older versions of Kubernetes lack some.
			require.NoError(t, err)
			mapping, err := admin.RESTMapper().RESTMapping(obj.GroupVersionKind().GroupKind())
			require.NoError(t, err)
			samples[mapping.Resource.GroupResource().String()] = obj
		}
	}
	p := freeze(t, planSpec(namespace, v1alpha1.BlockAll))
	person := dynamic.NewForConfigOrDie(configAs("dave", "system:masters"))
	_, lists, _ := discovery.NewDiscoveryClientForConfigOrDie(box.Config).ServerGroupsAndResources() // Other tests' CRDs come and go.

	tried := map[string]int{}
	for _, list := range lists {
		version, err := schema.ParseGroupVersion(list.GroupVersion)
		require.NoError(t, err)
		if !clientgoscheme.Scheme.IsGroupRegistered(version.Group) && version.Group != "example.com" {
			continue
		}
		for _, resource := range list.APIResources {
			if !resource.Namespaced || connects(resource) || slices.Contains(openByDesign, resource.Name) {
				continue
			}
			parent, _, _ := strings.Cut(resource.Name, "/")
			if parent == "bindings" {
				parent = "pods"
			}
			sample := samples[version.WithResource(parent).GroupResource().String()]
			require.NotNil(t, sample, "add a %s to testdata/every_kind.yaml", resource.Name)
			stored := person.Resource(version.WithResource(parent)).Namespace(namespace)
			for what, err := range tryEveryWrite(ctx, person, version, resource, sample) {
				if err != nil && strings.Contains(err.Error(), p.name) {
					assert.True(t, isRefusal(err), "%s %s: %v", resource.Name, what, err)
					tried["refused"]++
				} else {
					tried["without effect"]++
				}
			}
			all, err := stored.List(ctx, metav1.ListOptions{})
			require.NoError(t, err)
			for i := range all.Items {
				all.Items[i].SetManagedFields(nil) // They list even a field that the subresource dropped.
			}
			assert.Empty(t, sideDoorTrace.FindAllString(toJSON(t, all), -1), "through %s %s", list.GroupVersion, resource.Name)
			assert.Contains(t, toJSON(t, all), `"name":"one"`, "through %s %s", list.GroupVersion, resource.Name)
		}
	}
	t.Log(tried)
	assert.Greater(t, tried["refused"], 200)
}

// tryEveryWrite sends real writes with each verb that a resource has, and returns their errors.
func tryEveryWrite(ctx context.Context, person dynamic.Interface, version schema.GroupVersion, resource metav1.APIResource, sample *unstructured.Unstructured) map[string]error {
	path := strings.Split(resource.Name, "/")
	objects, results := person.Resource(version.WithResource(path[0])).Namespace(sample.GetNamespace()), map[string]error{}
	for _, verb := range resource.Verbs {
		switch verb {
		case "create":
			another := sample.DeepCopy()
			another.SetName("sidedoor")
			if resource.Kind == "Binding" {
				another.Object = map[string]any{
					"apiVersion": "v1", "kind": "Binding", "metadata": map[string]any{"name": "one"}, "target": map[string]any{"name": "sidedoor"},
				}
			}
			_, results[verb] = objects.Create(ctx, another, metav1.CreateOptions{}, path[1:]...)
		case "patch":
			for _, patch := range sideDoorPatches {
				_, results[patch] = objects.Patch(ctx, "one", types.MergePatchType, []byte(patch), metav1.PatchOptions{}, path[1:]...)
			}
		case "delete":
			results[verb] = objects.Delete(ctx, "one", metav1.DeleteOptions{})
		case "deletecollection":
			results[verb] = objects.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{})
		}
	}
	return results
}
