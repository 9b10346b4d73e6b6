package integration

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// Each tool makes TELARK_ROLLBACKS rollbacks of one application, from TELARK_SEED.
func TestAfterRollingBackAnyChangeTheNextDeployGivesWhatItsFilesSay(t *testing.T) {
	t.Parallel()
	seed := setting(t, "TELARK_SEED", 1)
	t.Logf("TELARK_SEED=%d", seed)
	for i, tool := range deployTools {
		t.Run(tool.name, func(t *testing.T) {
			t.Parallel()
			rollsBackRandomEdits(t, uint64(seed*len(deployTools)+i))
		})
	}
}

// rollsBackRandomEdits picks the tool by the seed too.
func rollsBackRandomEdits(t *testing.T, seed uint64) {
	installOptionalKinds(t)
	random, tool, a := rand.New(rand.NewPCG(seed, 0)), deployTools[seed%uint64(len(deployTools))], newApp(t)
	a.lendsRollbackRBAC()
	good := a.generateBundle(random)
	for _, kind := range inventory.Kinds {
		isKind := func(obj *unstructured.Unstructured) bool { return obj.GroupVersionKind() == kind.GroupVersionKind() }
		require.True(t, slices.ContainsFunc(good, isKind), "add a %s to testdata/generated.yaml", kind.Name)
	}
	tool.ship(a, good)
	for range setting(t, "TELARK_ROLLBACKS", 1) {
		target, want := a.snapshotOf(good), a.contents(good)
		bad := good
		if random.IntN(4) > 0 {
			bad = a.generateBundle(random)
			tool.ship(a, bad, good)
		}
		a.meddle(random, good, bad)
		if !slices.ContainsFunc(a.synced().Status.Snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.ID == target }) {
			t.Skip("the machine is so slow that the changes became more generations than keep their snapshots")
		}
		record := a.rollsBack(`{"includeSecrets":true,"snapshotID":"`+target+`"}`, v1alpha1.RollbackSuccess)
		requireSameContents(t, want, a.contents(good), record)
		a.podsMatchTheirTemplates()
		a.resumeIfHeld()

		next := []bundle{a.generateBundle(random), a.generateBundle(random), bad, good}[random.IntN(4)]
		tool.ship(a, next, good, bad)
		requireSameContents(t, a.contentsIfCreated(next), a.contents(slices.Concat(good, bad, next)), record)
		good = next
	}
}

// snapshotOf waits until the latest snapshot has the bundle as it is live, and returns its id.
func (a app) snapshotOf(b bundle) (id string) {
	a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		for _, obj := range b {
			assert.Contains(c, status.Resources, inventory.RefOf(obj))
		}
		assert.Contains(c, status.Resources, v1alpha1.ResourceRef{Namespace: a.namespace, Kind: inventory.Claim, Name: "state-store-0"})
	})
	eventually(a.t, func(c *assert.CollectT) {
		snapshots := a.synced().Status.Snapshots
		require.NotEmpty(c, snapshots)
		id = snapshots[len(snapshots)-1].ID
		for object, p := range a.preview(`{"snapshotID":"` + id + `"}`) {
			assert.Equal(c, v1alpha1.ActionNone, p.Action, object)
		}
	})
	return id
}

// meddle has others than the tool delete, overwrite or take over about half of the objects that will be restored.
func (a app) meddle(random *rand.Rand, good, deployed bundle) {
	ctx, other, deleted := a.t.Context(), a.generateBundle(random), bundle{}
	for _, obj := range deployed {
		changed, choice := other.find(obj), random.IntN(8)
		if changed == nil || good.find(obj) == nil || obj.GetKind() == inventory.Job {
			continue
		}
		changed.SetLabels(labels.Merge(changed.GetLabels(), labels.Set{"meddled": "true"}))
		switch choice {
		case 0, 1:
			a.t.Log("deleting", kindAndName(obj))
			require.NoError(a.t, admin.Delete(ctx, changed))
			deleted = append(deleted, obj)
		case 2:
			manager := []string{"kubectl-edit", "dashboard"}[random.IntN(2)]
			a.t.Log(manager, "overwrites", kindAndName(obj))
			require.NoError(a.t, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
				live := a.live(obj)
				live.SetLabels(labels.Merge(live.GetLabels(), changed.GetLabels()))
				changed.Object["metadata"] = live.Object["metadata"]
				return admin.Update(ctx, changed, client.FieldOwner(manager))
			}))
		case 3:
			a.t.Log("forcing an apply of", kindAndName(obj))
			err := admin.Apply(ctx, client.ApplyConfigurationFromUnstructured(changed), client.FieldOwner("hotfix"), client.ForceOwnership)
			require.True(a.t, err == nil || apierrors.IsInvalid(err), err) // Two valid objects may merge into one that is not.
		}
	}
	eventually(a.t, func(c *assert.CollectT) { assert.Empty(c, a.contents(deleted)) })
}

func (a app) live(obj *unstructured.Unstructured) *unstructured.Unstructured {
	live := obj.DeepCopy()
	err := admin.Get(a.t.Context(), client.ObjectKeyFromObject(obj), live)
	if apierrors.IsNotFound(err) {
		return nil
	}
	require.NoError(a.t, err)
	return live
}

// contents returns what those of the objects that exist say, read without any of Telark's code.
func (a app) contents(b bundle) map[string]string {
	contents := map[string]string{}
	for _, obj := range b {
		if _, done := contents[kindAndName(obj)]; !done {
			if live := a.live(obj); live != nil {
				contents[kindAndName(obj)] = a.content(live)
			}
		}
	}
	return contents
}

// contentsIfCreated returns what the objects would say in an empty namespace.
func (a app) contentsIfCreated(b bundle) map[string]string {
	contents := map[string]string{}
	for _, obj := range b {
		fresh := obj.DeepCopy()
		fresh.SetName("fresh")
		require.NoError(a.t, admin.Create(a.t.Context(), fresh, client.DryRunAll))
		contents[kindAndName(obj)] = a.content(fresh)
	}
	return contents
}

// content leaves out what Kubernetes allocates, and the labels and annotations that it and the tools add.
func (a app) content(obj *unstructured.Unstructured) string {
	authored := labels.Merge(obj.GetLabels(), obj.GetAnnotations())
	maps.DeleteFunc(authored, func(key, _ string) bool {
		return strings.Contains(key, ".io/") || strings.Contains(key, "helm.sh/") || strings.HasPrefix(key, "deprecated.")
	})
	obj.Object["metadata"] = authored
	delete(obj.Object, "status")
	switch spec, _ := obj.Object["spec"].(map[string]any); obj.GetKind() {
	case inventory.Job:
		delete(spec, "selector")
		unstructured.RemoveNestedField(spec, "template", "metadata")
	case inventory.Service:
		delete(spec, "clusterIP")
		delete(spec, "clusterIPs")
		for _, port := range spec["ports"].([]any) {
			delete(port.(map[string]any), "nodePort")
		}
	}
	text, err := yaml.Marshal(obj.Object)
	require.NoError(a.t, err)
	return string(text)
}

func requireSameContents(t *testing.T, want, got map[string]string, record v1alpha1.RollbackRecord) {
	t.Helper()
	require.ElementsMatch(t, slices.Collect(maps.Keys(want)), slices.Collect(maps.Keys(got)), "%q", record.Notes)
	for object := range want {
		require.Equal(t, want[object], got[object], "%s was %s; %q", object, outcomes(record)[object], record.Notes)
	}
}

func (a app) podsMatchTheirTemplates() {
	var web appsv1.Deployment
	var store appsv1.StatefulSet
	require.NoError(a.t, admin.Get(a.t.Context(), client.ObjectKey{Namespace: a.namespace, Name: "web"}, &web))
	require.NoError(a.t, admin.Get(a.t.Context(), client.ObjectKey{Namespace: a.namespace, Name: "store"}, &store))
	match := func(c *assert.CollectT, selector *metav1.LabelSelector, replicas *int32, template corev1.PodTemplateSpec) {
		var pods corev1.PodList
		require.NoError(c, admin.List(a.t.Context(), &pods, client.InNamespace(a.namespace), client.MatchingLabels(selector.MatchLabels)))
		assert.Len(c, pods.Items, int(*replicas))
		for _, pod := range pods.Items {
			assert.Equal(c, template.Annotations, pod.Annotations)
			assert.Equal(c, template.Spec.NodeSelector, pod.Spec.NodeSelector)
			require.Len(c, pod.Spec.Containers, len(template.Spec.Containers))
			for i, want := range template.Spec.Containers {
				got := pod.Spec.Containers[i]
				assert.Equal(c, []any{want.Name, want.Image, want.Args, want.Env}, []any{got.Name, got.Image, got.Args, got.Env})
			}
		}
	}
	eventually(a.t, func(c *assert.CollectT) {
		match(c, web.Spec.Selector, web.Spec.Replicas, web.Spec.Template)
		match(c, store.Spec.Selector, store.Spec.Replicas, store.Spec.Template)
	})
}

func (a app) resumeIfHeld() {
	if a.stored().Status.Hold != nil {
		a.by("dan").do(a.action("resume", `{"reason":"Git is fixed"}`))
		a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) { assert.Nil(c, status.Hold) })
	}
}
