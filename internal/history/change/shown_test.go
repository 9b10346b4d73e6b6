package change

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACustomResourceShowsNothingThatOnlyHasAHarmlessName(t *testing.T) {
	for spec, want := range map[string]string{
		"instances: [{name: a, containers: [{name: b, env: [{name: P, value: %s}]}]}]": "config low",
		"instances: [{password: %s}]":                                  "resources medium",
		"instances: %s":                                                "scaling medium",
		"replicas: {main: {token: %s}}":                                "resources medium",
		"image: {repository: db, pullPassword: %s}":                    "deployment medium",
		"version: [%s]":                                                "deployment medium",
		"resources: {requests: {authorization: %s}}":                   "resources medium",
		"template: {spec: {containers: [{name: a, envFrom: [%s]}]}}":   "config medium",
		"template: {spec: {volumes: [{name: a, secret: {data: %s}}]}}": "config medium",
		"template: {spec: {imagePullSecrets: %s}}":                     "config medium",
	} {
		manifest := "spec: {" + spec + "}"
		before, after := fmt.Sprintf(manifest, "old-hidden"), fmt.Sprintf(manifest, "new-hidden")
		assert.Equal(t, want, headline(updated(t, "Database", before, after)), spec)
		for _, pair := range [][2]string{{before, after}, {"", after}, {before, "spec: {instances: 2, replicas: 2, image: db, version: 2}"}} {
			entry := Classify([]Delta{updated(t, "Database", pair[0], pair[1])}, 1, Transition{})
			assert.NotContains(t, fmt.Sprint(entry), "hidden", spec)
		}
	}
}

func TestReplicasInsideAListOfInstancesAreStillShown(t *testing.T) {
	delta := updated(t, "Database", "spec: {instances: [{name: a, replicas: 1}]}", "spec: {instances: [{name: a, replicas: 3}]}")
	assert.Equal(t, "Database web: replicas changed from 1 to 3.", Classify([]Delta{delta}, 1, Transition{}).Summary)
}

func TestAVeryLongKeyIsNotRepeatedForEachFieldBelowIt(t *testing.T) {
	key := strings.Repeat("k", 1000)
	differences := Diff("Database", nil, map[string]any{key: map[string]any{"a": 1, "b": 2}})
	require.Len(t, differences, 1)
	assert.Equal(t, key, differences[0].Path)
}
