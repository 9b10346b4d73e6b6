package integration

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// An appWorker releases one application, and rolls it back.
type appWorker struct {
	*storm
	app  app
	api  kubernetes.Interface
	sent int
	// asked is the latest acknowledged rollback.
	asked string
}

func (s *storm) newAppWorker() *appWorker {
	api, err := kubernetes.NewForConfig(box.Config)
	require.NoError(s.t, err)
	return &appWorker{storm: s, app: deployApp(s.t), api: api}
}

func (w *appWorker) read(ctx context.Context) (*v1alpha1.Application, error) {
	var app v1alpha1.Application
	return &app, admin.Get(ctx, client.ObjectKey{Namespace: home, Name: w.app.name}, &app)
}

func (w *appWorker) step(ctx context.Context, random *rand.Rand) {
	app, err := w.read(ctx)
	if err != nil {
		return
	}
	w.checkRollbacks(app)
	snapshot := app.Status.Snapshots[random.IntN(len(app.Status.Snapshots))].ID
	if err := w.readSnapshot(ctx, snapshot); apierrors.IsGone(err) {
		// It may have been pruned a moment ago, but then it is no longer listed.
		if after, readErr := w.read(ctx); readErr == nil && slices.ContainsFunc(after.Status.Snapshots, func(ref v1alpha1.SnapshotRef) bool { return ref.ID == snapshot }) {
			w.t.Errorf("unreadable: %s: %v", snapshot, err)
		}
	}
	w.sent++
	if random.IntN(3) == 0 {
		request := &v1beta1.Rollback{Spec: v1beta1.RollbackSpec{SnapshotID: snapshot, Reason: fmt.Sprint("rollback-", w.sent)}}
		if w.count("rollback", admin.SubResource("rollback").Create(ctx, (*v1beta1.Application)(app), request)) {
			w.asked = request.Status.Rollback.ID
		}
	} else {
		patch := fmt.Appendf(nil, `[{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"web:%d"}]`, w.sent)
		w.count("change", admin.Patch(ctx, w.deployment(), client.RawPatch(types.JSONPatchType, patch)))
	}
	dwell(ctx, random, 2*time.Second) // Often long enough for a generation to end.
}

func (w *appWorker) deployment() *appsv1.Deployment {
	return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: w.app.namespace, Name: "web"}}
}

func (w *appWorker) readSnapshot(ctx context.Context, id string) error {
	return w.api.Discovery().RESTClient().Get().AbsPath(w.app.snapshotPath(id)).MaxRetries(0).Do(ctx).Error()
}

func (w *appWorker) checkRollbacks(app *v1alpha1.Application) {
	seen := map[string]int{}
	for _, record := range app.Status.Rollbacks {
		seen[record.Reason]++
	}
	for _, entry := range app.Status.History.ChangeLog {
		seen[entry.RollbackID]++
	}
	for what, times := range seen {
		if what != "" && times > 1 {
			w.t.Errorf("twice: %s has %s %d times", app.Name, what, times)
		}
	}
	if w.asked != "" && !slices.ContainsFunc(app.Status.Rollbacks, func(r v1alpha1.RollbackRecord) bool { return r.ID == w.asked }) {
		w.t.Errorf("lost: %s lacks %s", app.Name, w.asked)
	}
}

func (w *appWorker) checkRollbacksEnd() {
	w.app.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		for _, record := range status.Rollbacks {
			assert.True(c, record.Finished(), "unfinished: %s", record.ID)
		}
	})
}

func (w *appWorker) finish() {
	w.checkRollbacksEnd()
	app := w.app.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		live := w.deployment()
		require.NoError(c, admin.Get(w.t.Context(), client.ObjectKeyFromObject(live), live))
		assert.Equal(c, []string{live.Spec.Template.Spec.Containers[0].Image}, status.Images, "lost: the last change")
		assert.Zero(c, status.History.PendingSnapshot, "lost: the last snapshot")
	})
	w.checkRollbacks(app)
	for _, ref := range w.app.synced().Status.Snapshots {
		assert.NoError(w.t, w.readSnapshot(w.t.Context(), ref.ID), "unreadable: %s", ref.ID)
	}
}
