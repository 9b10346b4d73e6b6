package apply

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

const publishedSchema = `{"properties": {
	"metadata": {"allOf": [{"$ref": "#/components/schemas/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta"}]},
	"spec": {"properties": {
		"size": {"default": 5},
		"note": {"nullable": true, "default": "none"},
		"color": {},
		"limits": {"default": {"low": 1}, "properties": {"high": {"default": 2.5}}},
		"weights": {"items": {"default": 7}},
		"parts": {"additionalProperties": {"properties": {"count": {"default": 1}}}},
		"free": {"additionalProperties": true}
	}}
}}`

func TestACustomObjectIsDefaultedAsInKubeAPIServer(t *testing.T) {
	const (
		gadget   = "apiVersion: example.com/v1\nkind: Gadget"
		defaults = "size: 5, note: none, limits: {low: 1, high: 2.5}"
	)
	var schema spec.Schema
	require.NoError(t, json.Unmarshal([]byte(publishedSchema), &schema))
	for name, c := range map[string]struct{ given, want string }{
		"absent fields":           {"", defaults},
		"given fields":            {"size: 0, note: a, limits: {high: 3}", "size: 0, note: a, limits: {high: 3}"},
		"a null with a default":   {"size: null", defaults},
		"a null with no default":  {"color: null", defaults},
		"a nullable null":         {"note: null", "size: 5, note: null, limits: {low: 1, high: 2.5}"},
		"a null in a list":        {"weights: [1, null]", "weights: [1, 7], " + defaults},
		"the values of a map":     {"parts: {a: {}, b: null}", "parts: {a: {count: 1}}, " + defaults},
		"a map that has no types": {"free: {a: null}", "free: {a: null}, " + defaults},
	} {
		result, err := Manifest(object(t, gadget, "spec: {"+c.given+"}"), nil, &schema)
		require.NoError(t, err, name)
		assert.Equal(t, object(t, gadget, "spec: {"+c.want+"}").Object["spec"], result.After.Object["spec"], name)
	}
}
