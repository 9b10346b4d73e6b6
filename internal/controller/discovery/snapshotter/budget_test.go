package snapshotter

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/telark/apiserver/internal/history/fairshare"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// listing returns an application in the namespace of its name, with snapshots of 25 bytes, the oldest first.
func listing(name string, ids ...string) *v1alpha1.Application {
	app := &v1alpha1.Application{ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: "1"}}
	app.Status.Installations = []v1alpha1.InstallationStatus{{Installation: v1alpha1.Installation{Namespace: name}}}
	for i, id := range ids {
		app.Status.Snapshots = append(app.Status.Snapshots, v1alpha1.SnapshotRef{ID: id, Path: id, Namespace: name, Generation: int64(i), Size: 25})
	}
	return app
}

func withBudgetOf100(t *testing.T, apps ...*v1alpha1.Application) *Snapshotter {
	s := New(Options{Budget: 100})
	s.queue = workqueue.NewTyped[reconcile.Request]()
	t.Cleanup(s.queue.ShutDown)
	for _, app := range apps {
		s.books.observe(app)
	}
	return s
}

func first(name string) Deposit {
	status := &listing(name, name).Status
	return Deposit{Encoded: Encoded{Ref: status.Snapshots[0]}, Application: name, After: status}
}

func idsOf(evictions []Eviction) (ids []string) {
	for _, eviction := range evictions {
		ids = append(ids, eviction.ID)
	}
	return ids
}

func TestASnapshotIsNeededForWhatTheStatusSays(t *testing.T) {
	app := listing("shop", "healthy", "old", "previous", "latest")
	app.Status.Installations[0].LastHealthy, app.Status.Installations[0].Previous = "healthy", "previous"
	needs := func() (needs []fairshare.Need) {
		for _, s := range snapshotsOf(app.Name, &app.Status) {
			needs = append(needs, s.Need)
		}
		return needs
	}
	assert.Equal(t, []fairshare.Need{fairshare.LastWayBack, fairshare.History, fairshare.WayBack, fairshare.Latest}, needs())
	app.Status.Rollbacks = []v1alpha1.RollbackRecord{{Status: v1alpha1.RollbackPending, Namespace: "shop", TargetSnapshotID: "old"}}
	assert.Equal(t, []fairshare.Need{fairshare.LastWayBack, fairshare.InUse, fairshare.WayBack, fairshare.InUse}, needs())
}

func TestRoomIsMadeOnceForEachDepositAndSparesWhatARollbackHasSinceAskedFor(t *testing.T) {
	hog := listing("hog", "a", "b", "c", "d")
	s := withBudgetOf100(t, hog)
	withdraw, err := s.admit(first("shop"))
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, idsOf(s.Evictions(hog)))
	assert.Equal(t, 1, s.queue.Len())

	withdraw()
	for _, name := range []string{"shop", "cart"} {
		_, err = s.admit(first(name))
		require.NoError(t, err)
	}
	assert.Equal(t, []string{"a", "b"}, idsOf(s.Evictions(hog)))

	hog.Status.Rollbacks = []v1alpha1.RollbackRecord{{Status: v1alpha1.RollbackPending, Namespace: "hog", TargetSnapshotID: "a"}}
	assert.Equal(t, []string{"b"}, idsOf(s.Evictions(hog)))
}

func TestEvictionsThatAreNotCarriedOutStopNewSnapshotsAtTwiceTheBudget(t *testing.T) {
	s := withBudgetOf100(t, listing("hog", "a", "b", "c", "d", "e", "f", "g"))
	_, err := s.admit(first("shop"))
	require.NoError(t, err)
	deposit := first("cart")
	_, err = s.admit(deposit)
	require.ErrorIs(t, err, ErrBudget)
	deposit.ForRollback = true
	_, err = s.admit(deposit)
	assert.NoError(t, err)
}

func TestAStatusListsABoundedNumberOfParts(t *testing.T) {
	var listed []v1alpha1.SnapshotRef
	for range 500 {
		listed = append(listed, v1alpha1.SnapshotRef{Parts: make([]v1alpha1.SnapshotPart, RoomForParts(listed))})
	}
	assert.Len(t, listed[0].Parts, 16)
	assert.Len(t, partPaths(listed...), 1024)
}
