package helmrecord

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// documents reads "web:a,b db:a": objects by name, each with its keys. A key's value is what follows its letter.
func documents(text string) string {
	var manifest strings.Builder
	for _, word := range strings.Fields(text) {
		name, keys, _ := strings.Cut(word, ":")
		kind := "ConfigMap"
		if name == "claim" {
			kind = inventory.Claim
		}
		fmt.Fprintf(&manifest, "---\n# Source: %s.yaml\napiVersion: v1\nkind: %s\nmetadata: {name: %[1]s}\ndata:\n", name, kind)
		for key := range strings.SplitSeq(keys, ",") {
			fmt.Fprintf(&manifest, "  %s: v%s\n", key[:1], key[1:])
		}
	}
	return manifest.String()
}

func liveObject(t *testing.T, text string, outcome v1alpha1.RestoreOutcome) Object {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(documents(text)), &obj.Object))
	obj.SetNamespace("shop")
	obj.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: "helm", Operation: "Apply", FieldsV1: metav1.NewFieldsV1(`{"f:data":{}}`)}})
	return Object{Unstructured: obj, Outcome: outcome}
}

// releaseOf reads revisions such as "deployed web:a1". Revision N has the values {"n": N}, and was made at second N.
func releaseOf(t *testing.T, revisions ...string) Release {
	var stored []metav1.PartialObjectMetadata
	encoded := map[int][]byte{}
	for i, revision := range revisions {
		number := i + 1
		status, text, _ := strings.Cut(revision, " ")
		record := Record{Namespace: "shop", Manifest: documents(text), Version: number, Info: map[string]any{"status": status}}
		record.stored = map[string]json.RawMessage{"config": fmt.Appendf(nil, `{"n":%d}`, number)}
		var err error
		encoded[number], err = record.Encode()
		require.NoError(t, err)
		stored = append(stored, metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{
			Name: ObjectName("web", number), CreationTimestamp: metav1.Unix(int64(number), 0),
			Labels: map[string]string{"version": strconv.Itoa(number), "status": status, "team": "shop"},
		}})
	}
	return Release{Revisions("web", stored), func(number int) (*Record, error) { return Decode(encoded[number]) }}
}

func contents(t *testing.T, text string) map[string]any {
	m, err := parseManifest(&Record{Manifest: text})
	require.NoError(t, err)
	data := map[string]any{}
	for _, d := range m {
		data[d.ref.Name] = d.content["data"]
	}
	return data
}

func TestANewRevisionDescribesWhatIsLive(t *testing.T) {
	const old, now = "superseded ", "deployed "
	for name, c := range map[string]struct {
		revisions                                  []string
		takenAt                                    int64
		updated, created, unchanged, left, deleted string
		// want is "" if no revision is needed. values is the revision whose values it has.
		want   string
		values int
	}{
		"a bad release":               {revisions: []string{old + "web:a1,b", now + "web:a2"}, updated: "web:a1,b", want: "web:a1,b", values: 1},
		"one that only drops a field": {revisions: []string{old + "web:a", old + "web:a,b", now + "web:a"}, takenAt: 2, updated: "web:a,b", want: "web:a,b", values: 2},
		"one that drops an object":    {revisions: []string{old + "web:a db:a", now + "web:a"}, unchanged: "web:a", created: "db:a", want: "web:a db:a", values: 1},
		"one that adds an object":     {revisions: []string{old + "web:a1", now + "web:a2 db:a"}, updated: "web:a1", left: "db:a", want: "web:a1 db:a", values: 1},
		"that object, pruned":         {revisions: []string{old + "web:a", now + "web:a db:a"}, unchanged: "web:a", deleted: "db:a", want: "web:a", values: 1},
		"one that adds a claim":       {revisions: []string{old + "web:a1", now + "web:a2 claim:a"}, updated: "web:a1", left: "claim:a", want: "web:a1 claim:a", values: 2},
		"a neighbour that changed":    {revisions: []string{old + "web:a1 db:a1", now + "web:a2 db:a2"}, updated: "web:a1", want: "web:a1 db:a2", values: 2},
		"a neighbour that went":       {revisions: []string{old + "web:a1 db:a1", now + "web:a2"}, updated: "web:a1", want: "web:a1", values: 2},
		"a neighbour's own release":   {revisions: []string{old + "web:a1 db:a1", old + "web:a1 db:a2", now + "web:a2 db:a2"}, updated: "web:a1", want: "web:a1 db:a2", values: 2},
		"a hotfix in the snapshot":    {revisions: []string{old + "web:a1,b", now + "web:a2"}, updated: "web:a9,b", want: "web:a9,b", values: 2},
		"a revision that is gone":     {revisions: []string{now + "web:a"}, takenAt: -1, updated: "web:a,b", want: "web:a,b", values: 1},
		"after a failed upgrade":      {revisions: []string{old + "web:a1", now + "web:a2", "failed web:a3"}, updated: "web:a1", want: "web:a1", values: 1},
		"only a failed upgrade":       {revisions: []string{now + "web:a1", "failed web:a2"}, updated: "web:a1", want: "web:a1", values: 1},
		"what that added":             {revisions: []string{now + "web:a1", "failed web:a2 db:a"}, updated: "web:a1", left: "db:a", want: "web:a1 db:a", values: 1},
		"a claim that it added":       {revisions: []string{now + "web:a1", "failed web:a2 claim:a"}, updated: "web:a1", left: "claim:a", want: "web:a1", values: 1},
		"only an edit":                {revisions: []string{now + "web:a1"}, updated: "web:a1"},
		"an edit over a hotfix":       {revisions: []string{now + "web:a1"}, takenAt: 5, updated: "web:a9"},
		"a stranger with the mark":    {revisions: []string{old + "web:a1", now + "web:a2"}, updated: "db:a"},
		"a recreated stranger":        {revisions: []string{now + "web:a1"}, unchanged: "web:a1", created: "db:a"},
	} {
		t.Run(name, func(t *testing.T) {
			rollback := Rollback{ID: "rollback-x", TakenAt: time.Unix(cmp.Or(c.takenAt, 1), 0)}
			for outcome, text := range map[v1alpha1.RestoreOutcome]string{v1alpha1.OutcomeUpdated: c.updated, v1alpha1.OutcomeCreated: c.created, v1alpha1.OutcomeUnchanged: c.unchanged} {
				if text != "" {
					rollback.Objects = append(rollback.Objects, liveObject(t, text, outcome))
				}
			}
			if c.left != "" {
				rollback.Left = append(rollback.Left, liveObject(t, c.left, "").ref())
			}
			if c.deleted != "" {
				rollback.Deleted = append(rollback.Deleted, liveObject(t, c.deleted, "").ref())
			}
			revised, err := releaseOf(t, c.revisions...).Revise(rollback)
			require.NoError(t, err)
			if c.want == "" {
				assert.Nil(t, revised)
				return
			}
			require.NotNil(t, revised)
			assert.Equal(t, contents(t, documents(c.want)), contents(t, revised.Record.Manifest))
			assert.JSONEq(t, fmt.Sprintf(`{"n":%d}`, c.values), string(revised.Record.stored["config"]))
			next := len(c.revisions) + 1
			assert.Equal(t, []any{next, Deployed}, []any{revised.Record.Version, revised.Record.Info["status"]})
			assert.Subset(t, revised.Labels, map[string]string{"version": strconv.Itoa(next), "status": Deployed, "team": "shop"})

			stored := Release{[]Revision{{Number: next, Status: Deployed}}, func(int) (*Record, error) { return revised.Record, nil }}
			again, err := stored.Revise(rollback)
			require.NoError(t, err)
			assert.Equal(t, &Revised{Record: revised.Record, Restored: revised.Restored}, again, "a second attempt adds no revision")
		})
	}
}

func TestAReleaseThatIsBusyOrUnreadableIsLeftAlone(t *testing.T) {
	rollback := Rollback{ID: "rollback-x", Objects: []Object{liveObject(t, "web:a1", v1alpha1.OutcomeUpdated)}}
	for _, status := range []string{"pending-upgrade", "pending-rollback", "uninstalling", "uninstalled"} {
		_, err := releaseOf(t, "deployed web:a1", status+" web:a2").Revise(rollback)
		assert.EqualError(t, err, "its revision 2 is "+status)
	}
	for _, text := range []string{"", "not base64", "e30="} {
		_, err := Decode([]byte(text))
		assert.Equal(t, ErrUnreadable, err)
	}
}

func TestAnAnnotationReachesNoReleaseOfAnotherNamespace(t *testing.T) {
	for namespace, revises := range map[string]bool{"shop": true, "elsewhere": false} {
		web := liveObject(t, "web:a1", v1alpha1.OutcomeUpdated)
		web.SetNamespace(namespace)
		revised, err := releaseOf(t, "deployed web:a1", "failed web:a2").Revise(Rollback{ID: "rollback-1", TakenAt: time.Unix(1, 0), Objects: []Object{web}})
		require.NoError(t, err)
		assert.Equal(t, revises, revised != nil, namespace)
	}
}

func TestADocumentAgreesWithWhatKubernetesMakesOfIt(t *testing.T) {
	for _, c := range []struct {
		asked, live string
		agrees      bool
	}{
		{`spec: {cpu: 0.5, memory: 1024Mi, pods: 2}`, `spec: {cpu: 500m, memory: 1Gi, pods: "2"}`, true},
		{`spec: {tag: "1.10"}`, `spec: {tag: "1.1"}`, false},
		{`spec: {clusterIP: "", paused: false, env: null, resources: {}}`, `spec: {clusterIP: 10.0.0.1}`, true},
		{`spec: {paused: false}`, `spec: {paused: true}`, false},
		{`spec: {replicas: 2}`, `spec: {replicas: 7}`, true},
		{`spec: {replicas: {a: b}}`, `spec: {replicas: {a: b}}`, true},
		{`env: [{name: a}]`, `env: [{name: injected}, {name: a, value: x}]`, true},
		{`env: [{name: a, value: x}]`, `env: [{name: b, value: x}, {name: a}]`, false},
		{`stringData: {a: "1"}`, `data: {a: MQ==}`, true},
		{`stringData: {a: "2"}`, `data: {a: MQ==}`, false},
	} {
		d, live := document{ref: v1alpha1.ResourceRef{Kind: inventory.Secret}}, &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte(c.asked), &d.content))
		require.NoError(t, yaml.Unmarshal([]byte(c.live), &live.Object))
		_, agrees := agreement(d, Object{Unstructured: live})
		assert.Equal(t, c.agrees, agrees, c.asked)
	}
}
