package change

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const operated = "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: web, uid: x, controller: true}]}, "

func TestTheAuthorOfTheHeadlineLeadsAndTheOthersAreListed(t *testing.T) {
	settings := updated(t, "ConfigMap", "data: {a: b}", "data: {a: c}").by("ann", "weekend", "holiday")
	release := updated(t, "Deployment", running("web:v1"), running("web:v2")).by("ben", "holiday")
	release.Author.Writes = []Write{{"ben", FieldsChanged(release.Before, release.After)}, {User: "cem"}, {User: "ann"}, {User: "ben"}}
	entry := Classify([]Delta{settings, release}, 10, Transition{})

	assert.Equal(t, "ben", entry.ChangedBy)
	assert.Equal(t, []string{"ann", "cem"}, entry.AlsoChangedBy)
	assert.Equal(t, []string{"holiday", "weekend"}, entry.ContradictsPlans)
	require.Len(t, entry.Changes, 2)
	assert.Empty(t, entry.Changes[0].ChangedBy, "the entry names this author already")
	assert.Equal(t, "ann", entry.Changes[1].ChangedBy)
}

func TestAWriteThatNobodySawIsNotAttributedToTheEntrysAuthor(t *testing.T) {
	unseen := updated(t, "Deployment", running("web:v1"), running("web:v2"))
	assert.Equal(t, "unknown", Classify([]Delta{unseen}, 10, Transition{}).ChangedBy)

	entry := Classify([]Delta{unseen, updated(t, "ConfigMap", "", "data: {a: b}").by("ann")}, 10, Transition{})
	assert.Equal(t, "ann", entry.ChangedBy)
	assert.Equal(t, "unknown", entry.Changes[0].ChangedBy)
}

func TestReplicasAreAttributedToWhoeverScaled(t *testing.T) {
	delta := updated(t, "Deployment", "spec: {replicas: 1}", "spec: {replicas: 2, paused: true}").by("ann")
	delta.Scaler = Author{User: "autoscaler"}
	entry := Classify([]Delta{delta}, 10, Transition{})

	assert.Equal(t, "autoscaler", entry.ChangedBy)
	assert.Equal(t, []string{"ann"}, entry.AlsoChangedBy)
}

func TestWhoeverChangedAnOwnerIsTheAuthorOfItsOperatorsWrites(t *testing.T) {
	entry := Classify([]Delta{
		updated(t, "StatefulSet", operated+running("db:v1"), operated+running("db:v2")).by("operator"),
		updated(t, "Database", "spec: {channel: stable}", "spec: {channel: fast}").by("ann"),
	}, 10, Transition{})

	assert.Equal(t, "ann", entry.ChangedBy)
	assert.Equal(t, v1alpha1.ClassDeployment, entry.ChangeClass)
	assert.Regexp(t, "^Database web", entry.Summary)
}

func TestTheFirstGenerationNamesWhoeverCreatedTheApplication(t *testing.T) {
	settings := added(object(t, "ConfigMap", "web", "")).by("cem")
	for author, deltas := range map[string][]Delta{
		"unknown": {settings, added(object(t, "Deployment", "web", ""))},
		"ben":     {settings, added(object(t, "Deployment", "web", "")).by("ben")},
		"ann":     {added(object(t, "StatefulSet", "web", operated)).by("operator"), added(object(t, "Database", "web", "")).by("ann")},
	} {
		entry := Initial(deltas)
		assert.Equal(t, author, entry.ChangedBy)
		assert.Equal(t, v1alpha1.ClassInitial, entry.ChangeClass)
		assert.Equal(t, low, entry.Severity)
	}
}

func TestAFieldIsByWhoeverLastChangedItOrElseUnknown(t *testing.T) {
	release := updated(t, "Deployment", running("web:v1"), running("web:v2"))
	annotation := updated(t, "Deployment", "", "metadata: {annotations: {a: b}}")
	image, note := FieldsChanged(release.Before, release.After), FieldsChanged(annotation.Before, annotation.After)
	for name, c := range map[string]struct {
		writes []Write
		want   string
	}{
		"another field changed later": {[]Write{{"ben", note}, {"ann", image}}, "ann"},
		"both changed it":             {[]Write{{"ben", image}, {"ann", image}}, "ben"},
		"a large write before":        {[]Write{{"ben", note}, {"ann", nil}}, "ann"},
		"a large write after":         {[]Write{{"ben", nil}, {"ann", image}}, Unknown},
		"one user's two writes":       {[]Write{{"ben", nil}, {"ben", image}}, "ben"},
		"a write that nobody saw":     {[]Write{{"ben", note}, {}}, Unknown},
		"set later for one of two":    {[]Write{{"ben", note}, {"ann", note}}, Unknown},
		"set later for the only user": {[]Write{{"ben", note}, {"ben", note}}, "ben"},
	} {
		release.Author = Author{User: "ben", Writes: c.writes}
		entry := Classify([]Delta{release}, 10, Transition{})
		assert.Equal(t, c.want, entry.ChangedBy, name)
		assert.Contains(t, append(entry.AlsoChangedBy, entry.ChangedBy), "ben", name)
	}
}
