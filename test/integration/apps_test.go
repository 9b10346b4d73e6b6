package integration

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

// app is a handle on an application, and a shell in its namespace.
type app struct {
	shell
	name, namespace string
}

// newApp names an application in a new namespace.
func newApp(t *testing.T) app {
	t.Helper()
	namespace := newNamespace(t)
	return app{kubectl(t, namespace), unique("app"), namespace}
}

// deployApp runs testdata/app.yaml, and waits until it is discovered and healthy.
func deployApp(t *testing.T) app {
	t.Helper()
	a := newApp(t)
	a.apply(a.manifests())
	a.isHealthyAt(1)
	return a
}

func (a app) manifests() string {
	return strings.ReplaceAll(read(a.t, "testdata/app.yaml"), "APP", a.name)
}

func (a app) by(user string) shell { return a.asPrivileged(user) }

func (a app) action(subresource, spec string) string {
	return `patch tapp ` + a.name + ` --namespace=telark --subresource=` + subresource + ` --type=merge -p '{"spec":` + spec + `}'`
}

func (a app) snapshotPath(id string) string {
	return "/apis/telark.io/v1beta1/namespaces/telark/applications/" + a.name + "/snapshots/" + id
}

func (a app) awaitsStatus(check func(*assert.CollectT, v1alpha1.ApplicationStatus)) *v1alpha1.Application {
	a.t.Helper()
	return awaitsObject(a.t, a.name, &v1alpha1.ApplicationList{}, func(c *assert.CollectT, got *v1alpha1.Application) { check(c, got.Status) })
}

func (a app) stored() *v1alpha1.Application {
	a.t.Helper()
	return a.awaitsStatus(func(*assert.CollectT, v1alpha1.ApplicationStatus) {})
}

func (a app) isHealthyAt(generation int64) *v1alpha1.Application {
	a.t.Helper()
	return a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Equal(c, generation, status.History.Generation)
		assert.Equal(c, v1alpha1.HealthHealthy, status.Health.Status)
		assert.Nil(c, status.Health.ProgressingSince)
	})
}

func (a app) hasReason(conditionType, reason string) *v1alpha1.Application {
	a.t.Helper()
	return a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Equal(c, reason, reasonOf(status.Conditions, conditionType), "%v", status.Conditions)
	})
}

// records runs change, and returns the entry that it adds to the history.
func (a app) records(change func()) v1alpha1.ChangeLogEntry {
	a.t.Helper()
	next := a.stored().Status.History.Generation + 1
	change()
	log := a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.GreaterOrEqual(c, status.History.Generation, next)
	}).Status.History.ChangeLog
	return log[len(log)-1-int(log[len(log)-1].Generation-next)]
}

// changes has a user run a command, and returns the entry for it.
func (a app) changes(user, command string) v1alpha1.ChangeLogEntry {
	a.t.Helper()
	return a.records(func() { a.by(user).do(command) })
}

// synced returns the application once the controllers have looked at it afresh.
func (a app) synced() *v1alpha1.Application {
	a.t.Helper()
	a.stored() // It may not be discovered yet.
	request := &v1beta1.ApplicationAction{Spec: v1beta1.ActionSpec{Reason: "look again"}}
	require.NoError(a.t, clientAs(a.t, "operator").SubResource("sync").Create(a.t.Context(), &v1beta1.Application{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: a.name}}, request))
	job := request.Status.LastForceSync.JobID
	return a.awaitsStatus(func(c *assert.CollectT, status v1alpha1.ApplicationStatus) {
		require.NotNil(c, status.LastForceSync)
		assert.Equal(c, job, status.LastForceSync.JobID)
		assert.NotNil(c, status.LastForceSync.CompletedAt)
	})
}

func generationsOf(snapshots []v1alpha1.SnapshotRef) []int64 {
	var generations []int64
	for _, ref := range snapshots {
		generations = append(generations, ref.Generation)
	}
	return generations
}
