package installation

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const image = "spec.template.spec.containers[web].image"

var edits = map[string]struct {
	class       v1alpha1.ChangeClass
	kind, field string
}{
	"release":  {v1alpha1.ClassDeployment, "Deployment", image},
	"rollback": {v1alpha1.ClassDeployment, "Deployment", image},
	"operator": {v1alpha1.ClassDeployment, "Deployment", image},
	"owner":    {v1alpha1.ClassDeployment, "Database", "spec.version"},
	"config":   {v1alpha1.ClassConfig, "ConfigMap", "data[colour]"},
	"rotate":   {v1alpha1.ClassConfig, "Secret", "data[password]"},
	"restart":  {v1alpha1.ClassDeployment, "Deployment", "spec.template.metadata.annotations[kubectl.kubernetes.io/restartedAt]"},
	"scale":    {v1alpha1.ClassScaling, "Deployment", "spec.replicas"},
	"note":     {v1alpha1.ClassResources, "Deployment", "metadata.annotations[note]"},
}

// play takes an installation through a story, as discovery would. Each word is an edit, "incident" or "recovery".
// The rollout of an edit that ends in ! does not finish. A snapshot's id is its generation.
func play(status *v1alpha1.ApplicationStatus, name v1alpha1.Installation, story string, keep int) *v1alpha1.InstallationStatus {
	in := Ensure(status, name)
	in.Objects = []string{"Deployment/web"}
	for word := range strings.FieldsSeq(story) {
		word, stuck := strings.CutSuffix(word, "!")
		if edit, ok := edits[word]; ok {
			status.History.Generation++
			c := Change{Generation: status.History.Generation, Continues: word == "rollback"}
			c.Direct = []v1alpha1.FieldChange{{Object: name.Namespace + "/" + edit.kind + "/web", Field: edit.field}}
			if word == "operator" {
				c.Direct, c.Derived = nil, c.Direct
			}
			Changed(status, in, c)
			status.Snapshots = append(status.Snapshots, v1alpha1.SnapshotRef{
				ID: fmt.Sprint(c.Generation), Generation: c.Generation, Namespace: name.Namespace, Release: name.Release, ChangeClass: edit.class, InventoryVersion: 1,
			})
			in.PendingSnapshot, status.Snapshots = 0, Retained(status, keep, nil)
		}
		Assessed(status, in, !stuck && word != "incident", word == "incident")
		status.Snapshots = Retained(status, keep, nil)
		ForgetDropped(status)
	}
	return in
}

func TestTheWaysBackWhateverTheLimit(t *testing.T) {
	for story, want := range map[string]struct{ lastHealthy, previous string }{
		"release":          {"1", ""},
		"release!":         {"", ""},
		"release incident": {"1", ""},
		"release release":  {"2", "1"},
		"release release! restart! restart! scale! scale! note! rotate! incident": {"1", "1"},
		"release release! release! release!":                                      {"1", "3"},
		"release release restart scale incident":                                  {"1", "1"},
		"release release incident recovery":                                       {"2", "1"},
		"release release! release incident":                                       {"1", "2"},
		"release release scale! incident":                                         {"2", "1"},
		"release release restart!":                                                {"2", "1"},
		"release config restart!":                                                 {"1", "1"},
		"release config restart":                                                  {"3", "1"},
		"release owner operator!":                                                 {"1", "1"},
		"release release! rollback":                                               {"3", "1"},
	} {
		for _, keep := range []int{1, 5} {
			in := play(&v1alpha1.ApplicationStatus{}, inShop(""), story, keep)
			assert.Equal(t, []string{want.lastHealthy, want.previous}, []string{in.LastHealthy, in.Previous}, "%s, keeping %d", story, keep)
		}
	}
}

func TestADoubtfulTargetComesWithABetterOne(t *testing.T) {
	for _, c := range []struct {
		story string
		to    v1beta1.RollbackTarget
		want  string
	}{
		{"release release!", v1beta1.ToLastHealthy, ""},
		{"release release", v1beta1.ToPrevious, ""},
		{"release release", v1beta1.ToLastHealthy, "Generation 2 is the latest recorded state. To undo the latest release, go back to previous."},
		{"release release! release!", v1beta1.ToPrevious, "Generation 2 is not known to be healthy. The last healthy one is generation 1."},
		{
			"release config config release!", v1beta1.ToLastHealthy,
			"Generation 3 changed configuration, and pods may never have started with it. If that is the fault, go back to generation 1.",
		},
	} {
		status := &v1alpha1.ApplicationStatus{}
		play(status, inShop(""), c.story, 1)
		target, invalid := FindSnapshot(status, v1beta1.RollbackSpec{To: c.to})
		require.Nil(t, invalid)
		assert.Equal(t, c.want, strings.Join(Cautions(status, target), " "), c.story)
	}
}

func TestOneInstallationsChangesLeaveAnotherAlone(t *testing.T) {
	words := strings.Fields("release release! config restart restart! scale note operator rollback incident recovery")
	for seed := range uint64(50) {
		random, status := rand.New(rand.NewPCG(seed, 0)), &v1alpha1.ApplicationStatus{}
		story := func() (story string) {
			for range 20 {
				story += " " + words[random.IntN(len(words))]
			}
			return story
		}
		keep := 1 + random.IntN(5)
		before, snapshots := *play(status, inShop("orders"), "release"+story(), keep), slices.Clone(status.Snapshots)
		require.NotEmpty(t, before.LastHealthy)
		require.LessOrEqual(t, len(snapshots), keep+4)
		play(status, inShop("billing"), story(), keep)
		play(status, v1alpha1.Installation{Namespace: "staging", Release: "orders"}, story(), keep)
		require.Equal(t, before, *status.InstallationNamed(inShop("orders")), "seed %d", seed)
		require.Equal(t, snapshots, status.Snapshots[:len(snapshots)], "seed %d", seed)
	}
}

func TestManyInstallationsShareTheLimitAndKeepTheirWaysBack(t *testing.T) {
	status := &v1alpha1.ApplicationStatus{}
	for i := range 200 {
		one := &v1alpha1.ApplicationStatus{History: status.History}
		play(one, inShop(fmt.Sprint(i)), "release release! scale! scale! scale!", 5)
		status.History, status.Installations = one.History, append(status.Installations, one.Installations...)
		status.Snapshots = append(status.Snapshots, one.Snapshots...)
	}
	status.Snapshots = Retained(status, 5, nil)
	ForgetDropped(status)
	assert.Len(t, status.Snapshots, MaxSnapshots)
	for _, in := range status.Installations {
		require.NotEmpty(t, in.LastHealthy)
		require.NotNil(t, current(status, &in))
	}
}

func TestWhichSnapshotARequestMeans(t *testing.T) {
	status, staging := &v1alpha1.ApplicationStatus{}, v1alpha1.Installation{Namespace: "staging"}
	play(status, inShop("orders"), "release", 2)
	play(status, staging, "release!", 2)
	play(status, inShop("orders"), "release! scale! scale! scale!", 2)
	play(status, inShop("billing"), "release", 2)

	type request = v1beta1.RollbackSpec
	for spec, want := range map[request]string{
		{Release: "orders", To: v1beta1.ToLastHealthy}:    "1",
		{Release: "orders", To: v1beta1.ToPrevious}:       "1",
		{Release: "orders", Generation: 2}:                "1",
		{Release: "orders", Generation: 7}:                "6",
		{Namespace: "staging", Generation: 6}:             "2",
		{SnapshotID: "5"}:                                 "5",
		{Release: "orders", Generation: 4}:                "no such snapshot; it has generation 1 in shop/orders (1), generation 5",
		{Release: "orders", Generation: 8}:                "no such snapshot",
		{Release: "billing", Generation: 6}:               "no such snapshot",
		{Generation: 2}:                                   "spec.namespace: Required value",
		{Namespace: "shop", To: v1beta1.ToPrevious}:       "several releases: the release billing in shop, the release orders in shop",
		{Namespace: "shpo", Generation: 1}:                "the application is not there",
		{Release: "odrers", Generation: 1}:                "no such release",
		{Namespace: "staging", SnapshotID: "1"}:           "of the release orders in shop, not of the namespace staging",
		{Namespace: "staging", To: v1beta1.ToLastHealthy}: "no snapshot is of a generation whose rollout finished",
		{Namespace: "staging", To: v1beta1.ToPrevious}:    "no snapshot from before a release",
	} {
		if ref, invalid := FindSnapshot(status, spec); len(want) == 1 {
			assert.Equal(t, want, ref.ID, "%+v: %v", spec, invalid)
		} else if assert.NotNil(t, invalid, "%+v", spec) {
			assert.Contains(t, invalid.Error(), want)
		}
	}
}
