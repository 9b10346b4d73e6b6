package integration

import (
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func secretOf(ref v1alpha1.SnapshotRef) string {
	return "secret " + firstSecretOf(ref.Path)
}

// storedSnapshot returns what someone who can read the store finds there.
func storedSnapshot(t *testing.T, ref v1alpha1.SnapshotRef) string {
	t.Helper()
	encoded := kubectl(t, home).do("get " + secretOf(ref) + " -o jsonpath={.data.snapshot}")
	reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	require.NoError(t, err)
	content, err := io.ReadAll(reader)
	require.NoError(t, err)
	return string(content)
}

func corrupt(t *testing.T, ref v1alpha1.SnapshotRef) {
	t.Helper()
	kubectl(t, home).do("patch " + secretOf(ref) + ` -p '{"stringData":{"snapshot":"garbage"}}'`)
}

func TestEveryStoreKeepsTheContract(t *testing.T) {
	t.Parallel()
	flaky, keeping := startRegistry(t), startRegistry(t)
	flaky.hiccups.Store(2)
	keeping.forbidsDeletes.Store(true)
	stores := map[string]snapshotstore.Options{"secrets": {}, "registry": flaky.Options, "registry that forbids deletes": keeping.Options}
	if repository := os.Getenv("TELARK_TEST_REPOSITORY"); repository != "" {
		stores["your registry"] = snapshotstore.Options{OCIRepository: repository}
	}
	for name, options := range stores {
		t.Run(name, func(t *testing.T) {
			ctx, namespace := t.Context(), home
			if options.OCICASecret == "" {
				namespace = newNamespace(t) // A sweep here must not meet the other tests' snapshots.
			}
			archive, err := snapshotstore.Open(admin, namespace, options)
			require.NoError(t, err)
			save := func(size int) (v1alpha1.SnapshotRef, string) {
				value := base64.StdEncoding.EncodeToString(noise(size))
				s := &snapshot.Snapshot{Application: "a", Namespace: "b", Generation: 1, TakenAt: time.Now(), MaxParts: 1}
				require.NoError(t, s.Seal([]*unstructured.Unstructured{{Object: map[string]any{"kind": "ConfigMap", "value": value}}}, snapshot.NewKeys()))
				ref, blob, err := archive.Describe(s)
				require.NoError(t, err)
				for range 2 {
					require.NoError(t, archive.Put(ctx, ref.Path, blob))
				}
				for i := range s.Parts {
					part, blob, err := archive.DescribePart(&s.Parts[i])
					require.NoError(t, errors.Join(err, archive.Put(ctx, part.Path, blob)))
					ref.Parts = append(ref.Parts, part)
				}
				return ref, value
			}
			holds := func(ref v1alpha1.SnapshotRef) bool {
				_, err := archive.Load(ctx, ref)
				if err != nil {
					require.ErrorIs(t, err, snapshotstore.ErrNotFound)
				}
				return err == nil
			}

			large, value := save(2 << 20)
			loaded, err := archive.Load(ctx, large)
			require.NoError(t, err)
			assert.True(t, value == loaded.Manifests[0].Object["value"])
			other := large
			other.Digest = snapshot.Digest(nil)
			_, err = archive.Load(ctx, other)
			assert.ErrorIs(t, err, snapshot.ErrCorrupt)

			listed, _ := save(snapshot.MinPartBytes)
			for range 2 {
				require.NoError(t, archive.Delete(ctx, large.Parts[0].Path))
			}
			assert.Equal(t, options == keeping.Options, holds(large))
			assert.True(t, holds(listed))

			if namespace != home {
				applications := []v1alpha1.Application{{Status: v1alpha1.ApplicationStatus{Snapshots: []v1alpha1.SnapshotRef{listed}}}}
				unlisted, _ := save(snapshot.MinPartBytes)
				orphans, err := archive.Orphans(ctx, applications)
				require.NoError(t, err)
				assert.ElementsMatch(t, []string{large.Path, unlisted.Path, unlisted.Parts[0].Path}, orphans.UnsortedList())
			}
		})
	}
}

func TestManifestsGoOnlyToThoseWhoMayReadThem(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	ref, viewer := a.stored().Status.Snapshots[0], kubectl(t, home).as("viewer")
	assert.Regexp(t, ref.ID+` +1 +`+a.namespace+` +initial`, viewer.do("get tapp "+a.name+" --subresource=snapshots"))
	assert.Contains(t, viewer.do("get tapp "+a.name+" --subresource=snapshots -o yaml"), ref.Digest)
	viewer.refused("get --raw "+a.snapshotPath(ref.ID), "Forbidden", a.namespace)
	viewer.refused("get --raw "+a.snapshotPath("snap-9"), "NotFound", ref.ID)

	reader := unique("reader")
	a.do("create rolebinding reader --clusterrole=view --user=" + reader)
	kubectl(t, home).do("create rolebinding " + reader + " --clusterrole=telark-viewer --user=" + reader)
	manifests := kubectl(t, home).as(reader).do("get --raw " + a.snapshotPath(ref.ID))
	assert.Contains(t, manifests, `"colour":"blue"`)
	assert.NotContains(t, manifests, `"kind":"Secret"`)
}

func TestACorruptSnapshotIsReportedAsCorrupt(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	ref := a.stored().Status.Snapshots[0]
	corrupt(t, ref)
	a.refused("get --raw "+a.snapshotPath(ref.ID), "is corrupt")
	status := a.synced().Status
	assert.Equal(t, "Corrupt", reasonOf(status.Conditions, "Snapshotted"))
	assert.Equal(t, v1alpha1.SyncFailed, status.LastForceSync.Phase)
}

func TestALowerMaxPerAppPrunesAtOnce(t *testing.T) {
	a, telark := deployApp(t), kubectl(t, home)
	first := a.stored().Status.Snapshots[0]
	a.changes("dan", setImage)
	a.isHealthyAt(2)
	a.changes("dan", editConfig)
	telark.do(`patch tcfg default --type=merge -p '{"spec":{"snapshots":{"maxPerApp":1}}}'`)
	defer telark.do(`patch tcfg default --type=merge -p '{"spec":{"snapshots":null}}'`)
	awaitsDeletion(t, &corev1.Secret{}, home, firstSecretOf(first.Path))
	assert.Equal(t, []int64{2, 3}, generationsOf(a.stored().Status.Snapshots), "the way back stays")
}

// hoards writes ConfigMaps of 900 KiB each, with new content.
func (a app) hoards(configMaps int) {
	for i := range configMaps {
		hoard := corev1ac.ConfigMap(fmt.Sprint("hoard-", i), a.namespace).WithBinaryData(map[string][]byte{"noise": noise(900 << 10)})
		require.NoError(a.t, admin.Apply(a.t.Context(), hoard, client.FieldOwner("hoarder")))
	}
}

func TestAStoreThatIsFullOrDownCostsNoHistory(t *testing.T) {
	a, hog, registry := deployApp(t), newApp(t), startRegistry(t)
	inSecret := a.stored().Status.Snapshots[0]
	hog.hoards(3)
	hog.apply(mounting(hog.name, "[{name: a, configMap: {name: hoard-0}}, {name: b, configMap: {name: hoard-1}}, {name: c, configMap: {name: hoard-2}}]"))
	hog.hasReason("Snapshotted", "Stored")
	hog.records(func() { hog.hoards(1) })
	hoarded := hog.stored().Status.Snapshots

	// Either of the hog's snapshots is larger than the budget.
	withValues(t, "snapshots: {budget: 2560Ki}")
	a.changes("dan", setImage)
	assert.Equal(t, []int64{1, 2}, generationsOf(a.hasReason("Snapshotted", "Stored").Status.Snapshots))
	awaitsEvent(t, hog.name, "Evicted", "generation 1 and 2 in "+hog.namespace)
	assert.Empty(t, hog.hasReason("Snapshotted", "BudgetReached").Status.Snapshots)
	awaitsDeletion(t, &corev1.Secret{}, home, firstSecretOf(hoarded[0].Parts[0].Path))
	metricsHave(t, `telark_snapshot_evictions_total\{need="way-back"\}`)
	assert.Equal(t, v1alpha1.ClassScaling, hog.changes("dan", "scale deploy/"+hog.name+" --replicas=1").ChangeClass)
	hog.records(func() { hog.do("delete deploy/" + hog.name) })

	registry.down.Store(true)
	changeValues(t, registry.values())
	a.changes("dan", "scale deploy/web --replicas=1")
	assert.Equal(t, "ConfigMap settings: key colour changed.", a.changes("dan", editConfig).Summary)
	assert.Equal(t, []int64{1, 2}, generationsOf(a.hasReason("Snapshotted", "StoreFailed").Status.Snapshots))

	registry.down.Store(false)
	snapshots := a.hasReason("Snapshotted", "Stored").Status.Snapshots
	require.Equal(t, []int64{1, 2, 4}, generationsOf(snapshots))
	assert.Contains(t, snapshots[2].Path, "oci://"+registry.OCIRepository)
	assert.Contains(t, a.do("get --raw "+a.snapshotPath(snapshots[2].ID)), "web:v2")
	assert.Contains(t, a.do("get --raw "+a.snapshotPath(inSecret.ID)), "web:v1")

	t.Run("random edits roll back from the registry", func(t *testing.T) { rollsBackRandomEdits(t, 4) })
}
