package discovery

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/history/installation"
	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var production, staging = v1alpha1.Installation{Namespace: "production"}, v1alpha1.Installation{Namespace: "staging"}

func TestADeletedInstallationIsKeptForItsRetention(t *testing.T) {
	r := &reconciler{Options: Options{Retention: time.Hour}}
	rs := stateAtNoon(v1alpha1.ApplicationStatus{
		Installations: []v1alpha1.InstallationStatus{{Installation: production}, {Installation: staging, Objects: []string{"Deployment/web"}}},
		Snapshots:     []v1alpha1.SnapshotRef{{ID: "snap-1", Namespace: production.Namespace}},
	})
	status := &rs.app.Status
	remains := func(after time.Duration) bool {
		rs.now = noon.Add(after)
		r.expireInstallations(rs)
		return len(installation.Retained(status, 5, []string{"snap-1"})) > 0
	}
	assert.True(t, remains(0))
	assert.Equal(t, time.Hour, rs.result(noon).RequeueAfter)
	assert.True(t, remains(time.Hour-time.Second))

	status.Hold = &v1alpha1.Hold{Objects: []v1alpha1.HeldObject{{ResourceRef: v1alpha1.ResourceRef{Namespace: production.Namespace}}}}
	assert.True(t, remains(time.Hour), "it is held")
	status.Hold = nil
	assert.False(t, remains(time.Hour))
	assert.NotNil(t, status.InstallationNamed(staging))
}

func TestALargeInstallationCostsASmallOneNoObject(t *testing.T) {
	all := installation.Members{}
	for name, count := range map[v1alpha1.Installation]int{production: 2 * maxObjects, staging: 10} {
		for i := range count {
			all[name] = append(all[name], &inventory.Object{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: fmt.Sprintf("%04d", i)}})
		}
	}
	workload := all[production][2*maxObjects-1]
	workload.Workload = &inventory.Workload{}

	members, objects := trimmed(all)
	assert.Len(t, objects, maxObjects)
	assert.Equal(t, all[staging], members[staging])
	assert.Contains(t, members[production], workload)
}

func TestARollbackPausesOnlyItsNamespace(t *testing.T) {
	rs := stateAtNoon(v1alpha1.ApplicationStatus{
		Installations: []v1alpha1.InstallationStatus{{Installation: production}, {Installation: staging}},
		Rollbacks:     []v1alpha1.RollbackRecord{{Status: v1alpha1.RollbackInProgress, Namespace: staging.Namespace}},
		Fingerprints:  map[string]string{"production//web": "old", "staging//web": "old", "staging//deleted": "old"},
	})
	for _, name := range []v1alpha1.Installation{production, staging} {
		rs.objects = append(rs.objects, &inventory.Object{ObjectMeta: metav1.ObjectMeta{Namespace: name.Namespace, Name: "web"}, Digest: "new"})
	}
	assert.False(t, rs.pausedEverywhere())
	recordFingerprints(rs)
	assert.Equal(t, map[string]string{"production//web": "new", "staging//web": "old", "staging//deleted": "old"}, rs.app.Status.Fingerprints)
}
