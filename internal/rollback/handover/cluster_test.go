package handover

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/apimachinery/pkg/util/managedfields/managedfieldstest"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"

	"github.com/telark/apiserver/internal/inventory"
)

// A cluster holds one ConfigMap, and tracks its fields with kube-apiserver's own code.
type cluster struct {
	*testing.T
	managedfieldstest.TestFieldManager
}

func newCluster(t *testing.T) *cluster {
	return &cluster{t, managedfieldstest.NewTestFieldManager(managedfields.NewDeducedTypeConverter(), corev1.SchemeGroupVersion.WithKind("ConfigMap"))}
}

func (c *cluster) live() *unstructured.Unstructured {
	return c.Live().(*unstructured.Unstructured).DeepCopy()
}

// configMap reads "a=1 b=2". The words helm and flux stand for those tools' marks.
func configMap(text string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "c"}}}
	for _, word := range strings.Fields(text) {
		switch key, value, _ := strings.Cut(word, "="); key {
		case "helm":
			obj.SetAnnotations(map[string]string{inventory.HelmReleaseAnnotation: "web"})
		case "flux":
			obj.SetLabels(map[string]string{kustomization.key: "web"})
		default:
			_ = unstructured.SetNestedField(obj.Object, value, "data", key)
		}
	}
	return obj
}

type action func(*cluster)

func apply(manager, file string) action {
	return func(c *cluster) { require.NoError(c, c.Apply(configMap(file), manager, false)) }
}

func force(manager, file string) action {
	return func(c *cluster) { require.NoError(c, c.Apply(configMap(file), manager, true)) }
}

// edit replaces the data.
func edit(manager, file string) action {
	return func(c *cluster) {
		obj := configMap(file)
		if metadata := c.live().Object["metadata"]; metadata != nil {
			obj.Object["metadata"] = metadata
		}
		require.NoError(c, c.Update(obj, manager))
	}
}

func remove(c *cluster) { c.Reset() }

func (c *cluster) json(obj *unstructured.Unstructured) []byte {
	encoded, err := json.Marshal(obj.Object)
	require.NoError(c, err)
	return encoded
}

func annotate(obj *unstructured.Unstructured, value string) {
	_ = unstructured.SetNestedField(obj.Object, value, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
}

func clientSide(file string) action {
	return func(c *cluster) {
		live, wanted := c.live(), configMap(file)
		annotate(wanted, string(c.json(wanted)))
		patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]), c.json(wanted), c.json(live))
		require.NoError(c, err)
		patched, err := jsonpatch.MergePatch(c.json(live), patch)
		require.NoError(c, err)
		require.NoError(c, live.UnmarshalJSON(patched))
		require.NoError(c, c.Update(live, clientSideKubectl.name))
	}
}

// serverSide does as kubectl apply --server-side, which takes over from the owner of the annotation.
func serverSide(file string) action {
	return func(c *cluster) {
		apply("kubectl", file)(c)
		live := c.live()
		if owner := ownersOf(live.GetManagedFields()).clientSideApplier(); owner.name != "" {
			kept := configMap("")
			annotate(kept, live.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
			require.NoError(c, c.Apply(kept, "kubectl-last-applied", false))
			live = c.live()
			require.NoError(c, csaupgrade.UpgradeManagedFields(live, sets.New(owner.name), "kubectl"))
			require.NoError(c, c.Update(live, "kubectl"))
			apply("kubectl", file)(c)
		}
	}
}

func (c *cluster) rollBack(snapshot *unstructured.Unstructured, writers []inventory.Writer) Handover {
	return c.handOver(c.restore(snapshot, writers))
}

// restore writes as the controller does.
func (c *cluster) restore(snapshot *unstructured.Unstructured, writers []inventory.Writer) Restored {
	before, desired := c.live(), snapshot.DeepCopy()
	desired.SetManagedFields(nil)
	unstructured.RemoveNestedField(desired.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	if value, found := before.GetAnnotations()[corev1.LastAppliedConfigAnnotation]; found {
		annotate(desired, value)
	}
	require.NoError(c, c.Update(desired, FieldManager))
	return Restored{Created: before.GetName() == "", Before: before.GetManagedFields(), Stored: snapshot, Target: snapshot, Writers: writers}
}

func (c *cluster) handOver(r Restored) Handover {
	r.Object = c.live()
	h, err := Decide(r)
	require.NoError(c, err)
	if r.Object.SetManagedFields(h.ManagedFields); h.LastApplied != "" {
		annotate(r.Object, h.LastApplied)
	}
	require.NoError(c, c.Update(r.Object, h.Manager))
	return h
}
