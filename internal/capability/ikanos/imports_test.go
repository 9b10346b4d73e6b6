package ikanos

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const importsEverything = `
capability:
  consumes: [{import: stock, from: ./stock.yaml}]
  aggregates:
    sums: {import: sums, from: shared/sums.yaml}
    own: {display: Not an import}
  exposes:
    - {import: sales, from: ./ports.yaml, as: till}
    - {type: rest, port: 8081}
  binds: [{import: keys, from: ./keys.yaml}]
`

const sharedPorts = `
exposes:
  - {namespace: other, type: mcp, port: 1}
  - {namespace: sales, type: rest, port: 8080, tags: [public]}
`

func TestEverySectionsImportsAreListed(t *testing.T) {
	spec, err := Parse([]byte(importsEverything), nil)
	require.NoError(t, err)
	assert.Equal(t, []File{"/data/stock.yaml", "/data/shared/sums.yaml", "/data/ports.yaml", "/data/keys.yaml"}, spec.Imports)

	spec, err = Parse([]byte(`capability: {exposes: [{port: 1}], aggregates: [{import: sums, from: sums.yaml}]}`), nil)
	require.NoError(t, err)
	assert.Equal(t, []File{"/data/sums.yaml"}, spec.Imports)
}

func TestAnImportedPortComesFromItsFile(t *testing.T) {
	wholeSpec := `capability: {exposes: [{namespace: sales, type: rest, port: 8080, tags: [public]}]}`
	for _, file := range []string{sharedPorts, wholeSpec} {
		spec, err := Parse([]byte(importsEverything), map[File][]byte{"/data/ports.yaml": []byte(file)})
		require.NoError(t, err)
		assert.Equal(t, []Port{{Name: "rest", Number: 8080, Public: true}, {Name: "rest-8081", Number: 8081}}, spec.Ports)
	}
}

func TestABadImportedPortIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ file, saying string }{
		{"a: [", "/data/ports.yaml cannot be read: yaml: line 1"},
		{"exposes: [{namespace: other, port: 1}]", `capability.exposes[0].import "sales" is not a namespace that /data/ports.yaml exposes`},
		{"exposes: [{namespace: sales, import: sales, from: more.yaml}]", "is not a namespace"},
		{"exposes: [{namespace: sales}]", "/data/ports.yaml.exposes[0].port is required"},
		{"exposes: [{namespace: sales, port: 8081}]", "capability.exposes[1].port 8081 is taken by /data/ports.yaml.exposes[0]"},
	} {
		_, err := Parse([]byte(importsEverything), map[File][]byte{"/data/ports.yaml": []byte(c.file)})
		assert.ErrorContains(t, err, c.saying, c.file)
	}
}
