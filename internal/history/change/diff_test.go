package change

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADiffNamesTheFieldThatChanged(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		want          []Difference
	}{
		"a nested field":   {"spec: {a: b, c: d}", "spec: {a: b, c: e}", []Difference{{"spec.c", "d", "e"}}},
		"a removed field":  {"spec: {a: b}", "", []Difference{{"spec.a", "b", nil}}},
		"a label":          {"", "metadata: {labels: {app: web}}", []Difference{{"metadata.labels[app]", nil, "web"}}},
		"a key with a dot": {"spec: {a.b: c}", "spec: {a.b: d}", []Difference{{"spec[a.b]", "c", "d"}}},
		"an item that moved and changed": {
			"items: [{name: a, v: old}, {name: b}]", "items: [{name: b}, {name: a, v: new}]", []Difference{{"items[a].v", "old", "new"}},
		},
		"a new item":          {"items: [{name: a}]", "items: [{name: b, v: new}, {name: a}]", []Difference{{"items[b].v", nil, "new"}}},
		"items with no names": {"args: [a, b]", "args: [a, c]", []Difference{{"args", []any{"a", "b"}, []any{"a", "c"}}}},
	} {
		assert.Equal(t, c.want, Diff("Deployment", mapping(t, c.before), mapping(t, c.after)), name)
	}
}

// randomValue has few shapes, so that two values are often equal, or differ only in order or emptiness.
func randomValue(random *rand.Rand, depth int) any {
	name := func() string { return []string{"a", "b"}[random.IntN(2)] }
	switch shape := random.IntN(3); {
	case depth == 0 || shape == 0:
		return []any{nil, "a"}[random.IntN(2)]
	case shape == 1:
		fields := map[string]any{}
		for range random.IntN(3) {
			fields[name()] = randomValue(random, depth-1)
		}
		return fields
	default:
		items := []any{}
		for range random.IntN(3) {
			items = append(items, map[string]any{"name": name(), "value": randomValue(random, depth-1)})
		}
		return items
	}
}

func TestADiffIsEmptyOnlyIfTheManifestsAreEqual(t *testing.T) {
	random, equal := rand.New(rand.NewPCG(4, 0)), 0
	for range 5000 {
		before, after := map[string]any{"spec": randomValue(random, 2)}, map[string]any{"spec": randomValue(random, 2)}
		same := reflect.DeepEqual(before, after)
		require.Equal(t, same, len(Diff("Deployment", before, after)) == 0, "%v and %v", before, after)
		if same {
			equal++
		}
	}
	assert.Greater(t, equal, 100)
}
