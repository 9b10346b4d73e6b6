package change

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const operated = "metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: Database, name: web, uid: x, controller: true}]}, "

func TestTheAuthorOfTheHeadlineLeadsAndTheOthersAreListed(t *testing.T) {
	settings := updated(t, "ConfigMap", "data: {a: b}", "data: {a: c}").by("ann", "weekend", "holiday")
	release := updated(t, "Deployment", running("web:v1"), running("web:v2")).by("ben", "holiday")
	release.Author.Writes = []Write{
		{User: "ben", Fields: FieldsChanged(release.Before, release.After), Plans: []string{"holiday"}}, {User: "cem"}, {User: "ann"}, {User: "ben"},
	}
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
		"another field changed later": {[]Write{{User: "ben", Fields: note}, {User: "ann", Fields: image}}, "ann"},
		"both changed it":             {[]Write{{User: "ben", Fields: image}, {User: "ann", Fields: image}}, "ben"},
		"a large write before":        {[]Write{{User: "ben", Fields: note}, {User: "ann"}}, "ann"},
		"a large write after":         {[]Write{{User: "ben"}, {User: "ann", Fields: image}}, Unknown},
		"one user's two writes":       {[]Write{{User: "ben"}, {User: "ben", Fields: image}}, "ben"},
		"a write that nobody saw":     {[]Write{{User: "ben", Fields: note}, {}}, Unknown},
		"set later for one of two":    {[]Write{{User: "ben", Fields: note}, {User: "ann", Fields: note}}, Unknown},
		"set later for the only user": {[]Write{{User: "ben", Fields: note}, {User: "ben", Fields: note}}, "ben"},
	} {
		release.Author = Author{User: "ben", Writes: c.writes}
		entry := Classify([]Delta{release}, 10, Transition{})
		assert.Equal(t, c.want, entry.ChangedBy, name)
		assert.Contains(t, append(entry.AlsoChangedBy, entry.ChangedBy), "ben", name)
	}
}

func TestEachUserAnswersToAPlanOnlyForTheirOwnWrite(t *testing.T) {
	settings := updated(t, "ConfigMap", "data: {a: b}", "data: {a: c}").by("ann", "holiday")
	secret := updated(t, "Secret", "data: {a: AAAA}", "data: {a: BBBB}").by("cem")
	secret.Author.Passes = []v1alpha1.Pass{{Plan: "holiday", Authority: "exemption"}}
	entry := Classify([]Delta{settings, secret, updated(t, "Deployment", running("web:v1"), running("web:v2")).by("ben")}, 10, Transition{})

	var told []string
	for _, part := range ByUser(entry, "holiday") {
		told = append(told, fmt.Sprint(part.ChangedBy, " ", part.ContradictsPlans, part.Passes, " ", strings.Fields(part.Summary)[0]))
	}
	assert.Equal(t, []string{"ben [] [] Deployment", "ann [holiday] [] ConfigMap", "cem [] [{holiday exemption}] Secret"}, told)
	assert.Equal(t, []string{"ann"}, Contradictors(entry))
	assert.Len(t, ByUser(entry, "weekend"), 1)
	assert.Empty(t, Classify([]Delta{settings}, 10, Transition{}).ForbiddenWrites)
}

func TestAChangeIsFullyAttributedOnlyIfNoWriteLacksItsAuthor(t *testing.T) {
	edit := updated(t, "Deployment", running("web:v1"), running("web:v2"))
	scale := updated(t, "Deployment", "spec: {replicas: 1}", "spec: {replicas: 2}")
	both := updated(t, "Deployment", "spec: {replicas: 1}", "spec: {replicas: 2, minReadySeconds: 5}")
	ann := Author{User: "ann"}
	for name, c := range map[string]struct {
		delta          Delta
		author, scaler Author
		want           bool
	}{
		"an edit":                     {edit, ann, Author{}, true},
		"an edit by nobody":           {edit, Author{}, Author{}, false},
		"two edits":                   {edit, Author{User: "ann", Writes: []Write{{User: "ann"}, {User: "ben"}}}, Author{}, true},
		"only the later of two edits": {edit, Author{User: "ann", Writes: []Write{{User: "ann"}, {}}}, Author{}, false},
		"a scaling":                   {scale, Author{}, ann, true},
		"an edit and a scaling":       {both, ann, ann, true},
		"of those, only the scaling":  {both, Author{}, ann, false},
		"of those, only the edit":     {both, ann, Author{}, false},
	} {
		c.delta.Author, c.delta.Scaler = c.author, c.scaler
		assert.Equal(t, c.want, c.delta.FullyAttributed(), name)
	}
}
