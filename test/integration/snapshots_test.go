package integration

import (
	"compress/gzip"
	"crypto/rand"
	"encoding/base64"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func secretOf(ref v1alpha1.SnapshotRef) string {
	return "secret telark-snapshot-" + strings.TrimPrefix(ref.Path, "secret://") + "-0"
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
				noise := make([]byte, size)
				_, _ = rand.Read(noise)
				value := base64.StdEncoding.EncodeToString(noise)
				s := &snapshot.Snapshot{Application: "a", Namespace: "b", Generation: 1, TakenAt: time.Now()}
				require.NoError(t, s.Seal([]*unstructured.Unstructured{{Object: map[string]any{"kind": "ConfigMap", "value": value}}}, nil))
				ref, blob, err := archive.Describe(s)
				require.NoError(t, err)
				for range 2 {
					require.NoError(t, archive.Put(ctx, ref, blob))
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

			listed, _ := save(10)
			for range 2 {
				require.NoError(t, archive.Delete(ctx, large.Path))
			}
			assert.Equal(t, options == keeping.Options, holds(large))
			assert.True(t, holds(listed))

			if namespace != home {
				orphan, _ := save(10)
				applications := []v1alpha1.Application{{Status: v1alpha1.ApplicationStatus{Snapshots: []v1alpha1.SnapshotRef{listed}}}}
				orphans, err := archive.Sweep(ctx, applications, nil)
				require.NoError(t, err)
				assert.True(t, holds(orphan), "its status entry may be on its way")
				_, err = archive.Sweep(ctx, applications, orphans)
				require.NoError(t, err)
				assert.Equal(t, []bool{false, true}, []bool{holds(orphan), holds(listed)})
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
	telark.do(`patch tcfg default --type=merge -p '{"spec":{"snapshots":{"maxPerApp":1}}}'`)
	defer telark.do(`patch tcfg default --type=merge -p '{"spec":{"snapshots":null}}'`)
	awaitsDeletion(t, &corev1.Secret{}, home, strings.TrimPrefix(secretOf(first), "secret "))
	assert.Equal(t, []int64{2}, generationsOf(a.stored().Status.Snapshots))
}

func TestAStoreThatIsFullOrDownCostsNoHistory(t *testing.T) {
	a, registry := deployApp(t), startRegistry(t)
	inSecret := a.stored().Status.Snapshots[0]

	withValues(t, "snapshots: {budget: 1}")
	assert.Equal(t, v1alpha1.ClassDeployment, a.changes("dan", setImage).ChangeClass)
	a.hasReason("Snapshotted", "BudgetReached")

	registry.down.Store(true)
	changeValues(t, registry.values())
	assert.Equal(t, "ConfigMap settings: key colour changed.", a.changes("dan", editConfig).Summary)
	assert.Equal(t, []int64{1}, generationsOf(a.hasReason("Snapshotted", "StoreFailed").Status.Snapshots))

	registry.down.Store(false)
	snapshots := a.hasReason("Snapshotted", "Stored").Status.Snapshots
	require.Equal(t, []int64{1, 3}, generationsOf(snapshots))
	assert.Contains(t, snapshots[1].Path, "oci://"+registry.OCIRepository)
	assert.Contains(t, a.do("get --raw "+a.snapshotPath(snapshots[1].ID)), "web:v2")
	assert.Contains(t, a.do("get --raw "+a.snapshotPath(inSecret.ID)), "web:v1")

	t.Run("random edits roll back from the registry", func(t *testing.T) { rollsBackRandomEdits(t, 4) })
}
