package integration

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/controller/discovery/snapshotter"
	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/history/snapshotstore"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// noise returns bytes that do not compress.
func noise(size int) []byte {
	content := make([]byte, size)
	_, _ = rand.Read(content)
	return content
}

func firstSecretOf(path string) string {
	return "telark-snapshot-" + strings.TrimPrefix(path, "secret://") + "-0"
}

func TestApplicationsShareTheirLargeObjects(t *testing.T) {
	t.Parallel()
	ctx, shop := t.Context(), newApp(t)
	cart := app{shop.shell, unique("app"), shop.namespace}
	named := metav1.ObjectMeta{Namespace: shop.namespace, Name: "bundle"}
	first := strings.Repeat("first ", snapshot.MinPartBytes/5)
	bundle := &corev1.ConfigMap{ObjectMeta: named, Data: map[string]string{"text": first}}
	require.NoError(t, admin.Create(ctx, bundle))
	require.NoError(t, admin.Create(ctx, &corev1.Secret{ObjectMeta: named, Data: map[string][]byte{"key": noise(snapshot.MinPartBytes)}}))
	const volumes = "[{name: a, configMap: {name: bundle}}, {name: b, secret: {secretName: bundle}}]"
	shop.apply(mounting(shop.name, volumes) + mounting(cart.name, volumes))
	partsAt := func(a app, generation int64) []v1alpha1.SnapshotPart {
		snapshots := a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
			assert.Contains(c, generationsOf(status.Snapshots), generation)
		}).Status.Snapshots
		return snapshots[slices.Index(generationsOf(snapshots), generation)].Parts
	}
	parts := partsAt(shop, 1)
	require.Len(t, parts, 2)
	assert.Equal(t, parts, partsAt(cart, 1))

	bundle.Data["text"] = strings.Repeat("second ", snapshot.MinPartBytes/5)
	require.NoError(t, admin.Update(ctx, bundle))
	assert.Equal(t, partsAt(shop, 2), partsAt(cart, 2))
	assert.Len(t, slices.DeleteFunc(partsAt(shop, 2), func(p v1alpha1.SnapshotPart) bool { return !slices.Contains(parts, p) }), 1, "the Secret is unchanged")
	metricsHave(t, `telark_snapshot_bytes\{workload_namespace="`+shop.namespace+`"\} [45]\d{4}$`, `telark_snapshot_budget_bytes 2.68`)

	served := shop.do("get --raw " + shop.snapshotPath(shop.stored().Status.Snapshots[0].ID))
	assert.True(t, strings.Contains(served, first) && strings.Contains(served, `"key":"***"`), "the API serves the parts, and masks the Secret")
	shop.do(shop.action("rollback", `{"generation":1,"reason":"r"}`))
	assert.Equal(t, parts, partsAt(shop, 3))
	require.NoError(t, admin.Get(ctx, client.ObjectKeyFromObject(bundle), bundle))
	assert.True(t, first == bundle.Data["text"])
}

// mounting returns a Deployment without pods that has the volumes.
func mounting(name, volumes string) string {
	return fmt.Sprintf(`---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s}, spec: {replicas: 0, selector: {matchLabels: {app: %[1]s}},
  template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: web, image: web}], volumes: %[2]s}}}}
`, name, volumes)
}

// A leader runs a snapshotter on Applications in a namespace of its own, so that a test decides the order of events.
type leader struct {
	*snapshotter.Snapshotter
	t      *testing.T
	writer client.Client
	now    *clocktesting.FakeClock
}

// emptyCache has not seen any write yet.
type emptyCache struct{}

func (emptyCache) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

func (emptyCache) Get(context.Context, client.ObjectKey, client.Object, ...client.GetOption) error {
	return errors.New("not in the cache")
}

func elect(t *testing.T, namespace string) leader {
	archive, err := snapshotstore.Open(admin, namespace, snapshotstore.Options{})
	require.NoError(t, err)
	now := clocktesting.NewFakeClock(time.Now())
	return leader{t: t, writer: clientAs(t, "backup", "system:masters"), now: now, Snapshotter: snapshotter.New(snapshotter.Options{
		Archive: archive, Cache: emptyCache{}, Live: admin, Namespace: namespace, Clock: now, Budget: 1 << 20,
	})}
}

func (l leader) create(name string) *v1alpha1.Application {
	created := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: l.Namespace, Name: name}, Spec: v1alpha1.ApplicationSpec{Name: name}}
	require.NoError(l.t, l.writer.Create(l.t.Context(), created))
	return created
}

// take stores a snapshot with one part. It returns the application with only that snapshot, but does not write it.
func (l leader) take(before *v1alpha1.Application, value string) *v1alpha1.Application {
	keys, err := l.Archive.EnsureKeys(l.t.Context())
	require.NoError(l.t, err)
	s := &snapshot.Snapshot{Application: before.Name, Namespace: "shop", TakenAt: time.Now(), MaxParts: 1}
	require.NoError(l.t, s.Seal([]*unstructured.Unstructured{{Object: map[string]any{"kind": "ConfigMap", "value": strings.Repeat(value, snapshot.MinPartBytes)}}}, keys))
	ref, blob, err := l.Archive.Describe(s)
	require.NoError(l.t, err)
	after := before.DeepCopy()
	after.Status.Snapshots = []v1alpha1.SnapshotRef{ref}
	require.NoError(l.t, l.Store(l.t.Context(), snapshotter.Deposit{
		Encoded: snapshotter.Encoded{Ref: ref, Blob: blob, Parts: s.Parts}, Application: before.Name, After: &after.Status, Timeout: time.Minute,
	}))
	return after
}

func (l leader) write(before, after *v1alpha1.Application) *v1alpha1.Application {
	require.NoError(l.t, l.writer.Status().Update(l.t.Context(), after))
	l.Settle(l.t.Context(), before, after, nil)
	return after
}

func (l leader) moves(before *v1alpha1.Application, value string) *v1alpha1.Application {
	return l.write(before, l.take(before, value))
}

// keeps reports whether an application's part is stored after some time, and a collection.
func (l leader) keeps(of *v1alpha1.Application, after time.Duration) bool {
	l.now.Step(after)
	l.Collect(l.t.Context())
	err := admin.Get(l.t.Context(), client.ObjectKey{Namespace: l.Namespace, Name: firstSecretOf(partOf(of))}, &corev1.Secret{})
	require.NoError(l.t, client.IgnoreNotFound(err))
	return err == nil
}

func partOf(a *v1alpha1.Application) string { return a.Status.Snapshots[0].Parts[0].Path }

func TestAPartStaysWhileAnyoneListsItOrIsAboutTo(t *testing.T) {
	t.Parallel()
	ctx, l := t.Context(), elect(t, newNamespace(t))
	shop, cart := l.moves(l.create("shop"), "a"), l.create("cart")

	// The last listing goes between another application's deposit and its status write.
	planned := l.take(cart, "a")
	require.Equal(t, partOf(shop), partOf(planned))
	shop = l.moves(shop, "b")
	assert.True(t, l.keeps(planned, time.Second), "it is about to be listed")
	cart = l.write(cart, planned)
	assert.True(t, l.keeps(cart, time.Second), "it is listed")

	// A write times out, and lands after the last listing has gone.
	late := l.take(shop, "a")
	l.Settle(ctx, shop, late, context.DeadlineExceeded)
	cart = l.moves(cart, "c")
	assert.True(t, l.keeps(late, time.Minute), "the write is in doubt")
	require.NoError(t, l.writer.Status().Update(ctx, late))
	assert.True(t, l.keeps(late, time.Hour), "the write has landed, though nobody told the snapshotter")

	// A new leader knows what the old one listed.
	l = elect(t, l.Namespace)
	cart = l.moves(cart, "a")
	require.Equal(t, partOf(late), partOf(cart))
	cart = l.moves(cart, "d")
	assert.True(t, l.keeps(late, time.Second), "the old leader listed it")
	shop = l.moves(late, "d")
	assert.False(t, l.keeps(late, time.Second), "nobody lists it")

	// A stale status does not bring the deleted part's path back.
	l.Settle(ctx, late, late, nil)
	refused := l.take(cart, "a")
	assert.NotEqual(t, partOf(late), partOf(refused))
	refused.ResourceVersion = planned.ResourceVersion
	l.Settle(ctx, cart, refused, l.writer.Status().Update(ctx, refused))
	assert.False(t, l.keeps(refused, time.Second), "the write was refused")

	// A damaged part is reported, and the next snapshot gets a new copy.
	damaged := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: l.Namespace, Name: firstSecretOf(partOf(shop))}}
	require.NoError(t, admin.Patch(ctx, damaged, client.RawPatch(types.MergePatchType, []byte(`{"stringData":{"snapshot":"garbage"}}`))))
	_, err := l.Archive.Load(ctx, shop.Status.Snapshots[0])
	require.ErrorIs(t, err, snapshot.ErrCorrupt)
	_, err = l.Archive.Load(ctx, l.moves(cart, "d").Status.Snapshots[0])
	assert.NoError(t, err)
}

func TestASweepDeletesWhatACrashLeftAndNothingElse(t *testing.T) {
	t.Parallel()
	crashed := elect(t, newNamespace(t))
	listed, left := crashed.moves(crashed.create("shop"), "a"), crashed.take(crashed.create("cart"), "b")

	// The new leader's cache lists no application, so everything looks like an orphan.
	options := crashed.Options
	options.Clock, options.SweepInterval = clock.RealClock{}, 200*time.Millisecond
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { assert.NoError(t, snapshotter.New(options).Start(ctx)) })
	awaitsDeletion(t, &corev1.Secret{}, options.Namespace, firstSecretOf(partOf(left)))
	awaitsDeletion(t, &corev1.Secret{}, options.Namespace, firstSecretOf(left.Status.Snapshots[0].Path))
	stop()
	running.Wait()
	_, err := options.Archive.Load(t.Context(), listed.Status.Snapshots[0])
	assert.NoError(t, err)
}
