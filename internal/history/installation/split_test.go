package installation

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func object(kind, name, release string) *inventory.Object {
	k, _ := inventory.KindNamed(kind)
	return &inventory.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}, Kind: k, Release: release}
}

func configMap(name, release string) *inventory.Object {
	return object(inventory.ConfigMap, name, release)
}

func deployment(name, release string, configMaps ...string) *inventory.Object {
	o := object("Deployment", name, release)
	o.Workload = &inventory.Workload{}
	for _, used := range configMaps {
		o.Workload.Uses = append(o.Workload.Uses, inventory.Local{Kind: inventory.ConfigMap, Name: used})
	}
	return o
}

func inShop(release string) v1alpha1.Installation {
	return v1alpha1.Installation{Namespace: "shop", Release: release}
}

func known(release string, objects ...string) v1alpha1.InstallationStatus {
	return v1alpha1.InstallationStatus{Installation: inShop(release), Objects: objects}
}

func TestObjectsAreSortedIntoReleases(t *testing.T) {
	type objects = []*inventory.Object
	for name, c := range map[string]struct {
		objects objects
		known   []v1alpha1.InstallationStatus
		want    map[string]string
	}{
		"without labels": {objects: objects{configMap("c", "x"), deployment("a", ""), deployment("b", "")}, want: map[string]string{"": "c a b"}},
		"one label tells nothing apart": {
			objects: objects{configMap("c", ""), deployment("a", "orders"), deployment("b", "")}, want: map[string]string{"orders": "c a b"},
		},
		"by label, then by reference": {
			objects: objects{
				configMap("shared", ""), configMap("own", ""), configMap("borrowed", "billing"), configMap("loose", ""),
				deployment("a", "orders", "shared", "own", "borrowed"), deployment("b", "billing", "shared"),
			},
			want: map[string]string{"orders": "shared own a", "billing": "shared borrowed b", "": "loose"},
		},
		"a new release takes nothing": {
			objects: objects{configMap("loose", ""), deployment("a", "orders"), deployment("job", ""), deployment("b", "billing")},
			known:   []v1alpha1.InstallationStatus{known("orders", "ConfigMap/loose", "Deployment/a", "Deployment/job")},
			want:    map[string]string{"orders": "loose a job", "billing": "b"},
		},
		"a deleted release keeps what is left of it": {
			objects: objects{configMap("left", "orders"), deployment("b", "billing", "left")},
			known:   []v1alpha1.InstallationStatus{known("orders"), known("billing")},
			want:    map[string]string{"orders": "left", "billing": "b"},
		},
		"a release's first objects wait for its workloads": {
			objects: objects{configMap("early", "billing"), deployment("a", "orders")}, want: map[string]string{"orders": "a", "billing": "early"},
		},
		"a restored workload without a label is itself again": {
			objects: objects{deployment("a", ""), deployment("b", "billing")},
			known:   []v1alpha1.InstallationStatus{known(""), known("billing")},
			want:    map[string]string{"": "a", "billing": "b"},
		},
	} {
		got := map[string]string{}
		for in, members := range Split(c.objects, c.known) {
			for _, o := range members {
				got[in.Release] = strings.TrimSpace(got[in.Release] + " " + o.Name)
			}
		}
		assert.Equal(t, c.want, got, name)
	}
}

func TestAnInstallationKeepsItsSnapshotsUnderANewLabel(t *testing.T) {
	for name, c := range map[string]struct {
		from   string
		labels [2]string
		want   string
	}{
		"its first label":              {"", [2]string{"shop", ""}, "shop"},
		"another label":                {"old", [2]string{"new", "new"}, "new"},
		"only one workload moves":      {"old", [2]string{"new", "old"}, "old"},
		"the label is removed":         {"old", [2]string{"", ""}, "old"},
		"the label is another release": {"old", [2]string{"taken", "taken"}, "old"},
	} {
		status := &v1alpha1.ApplicationStatus{
			Installations: []v1alpha1.InstallationStatus{known(c.from, "Deployment/a", "Deployment/b"), known("taken")},
			Snapshots:     []v1alpha1.SnapshotRef{{Namespace: "shop", Release: c.from}, {Namespace: "elsewhere", Release: c.from}},
		}
		FollowLabels(status, []*inventory.Object{deployment("a", c.labels[0]), deployment("b", c.labels[1])})
		assert.Equal(t, []string{c.want, c.want, c.from}, []string{status.Installations[0].Release, status.Snapshots[0].Release, status.Snapshots[1].Release}, name)
	}
}

func storedStatus(objects ...string) *v1alpha1.ApplicationStatus {
	status := &v1alpha1.ApplicationStatus{Fingerprints: map[string]string{}, Snapshots: []v1alpha1.SnapshotRef{
		{ID: "shop-1", Generation: 1, Namespace: "shop"}, {ID: "gone-1", Generation: 1, Namespace: "gone"},
		{ID: "shop-2", Generation: 2, Namespace: "shop"}, {ID: "shop-3", Generation: 3, Namespace: "shop"},
	}}
	status.History.Generation, status.History.ChangeLog = 3, []v1alpha1.ChangeLogEntry{
		{Generation: 2, Changes: []v1alpha1.FieldChange{{Object: "shop/Deployment/a", Field: image}}},
		{Generation: 3, Changes: []v1alpha1.FieldChange{{Object: "gone/Deployment/a", Field: "resources"}}},
	}
	for _, name := range objects {
		status.Fingerprints["shop/Deployment/"+name] = "recorded"
	}
	return status
}

func TestStoredSnapshotsOfANamespaceGoToItsOnlyRelease(t *testing.T) {
	status := storedStatus("a", "deleted")
	Migrate(status, []*inventory.Object{deployment("a", "orders"), deployment("new", "billing")}, time.Now())
	assert.Equal(t, []v1alpha1.Installation{{Namespace: "gone"}, inShop("orders")}, Names(status, v1alpha1.Installation{}))
	orders := status.InstallationNamed(inShop("orders"))
	assert.Equal(t, []string{"Deployment/a", "Deployment/deleted"}, orders.Objects, "so that the deletion is recorded")
	assert.Equal(t, "shop-1", orders.Previous)
	assert.Zero(t, orders.PendingSnapshot)
	assert.Len(t, Retained(status, 5, nil), 4)
}

func TestStoredSnapshotsOfSeveralReleasesAreNoWayBackForOne(t *testing.T) {
	status := storedStatus("a", "b")
	before := slices.Clone(status.Snapshots)
	Migrate(status, []*inventory.Object{deployment("a", "orders"), deployment("b", "billing")}, time.Now())
	assert.Equal(t, before, Retained(status, 5, nil))
	orders := status.InstallationNamed(inShop("orders"))
	assert.Empty(t, orders.Previous)
	assert.EqualValues(t, 3, orders.PendingSnapshot)
}
