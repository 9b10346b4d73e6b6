package ikanos

import (
	"path"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/validation"
)

const sample = `
shared: &shared {type: rest, tags: [public]}
info: {display: yes, description: Counts, labels: {naftiko.io/tier: dev}}
tools: {1: .inf, [odd]: key}
capability:
  exposes:
    - {type: control, port: 9464}
    - {<<: *shared, port: 8080}
    - {<<: [*shared], port: 8081, tags: []}
    - {type: Not_A_Port_Name, port: 0x50}
  consumes:
    - {namespace: stock, from: ignored}
    - {import: prices, from: ./apis/prices.yaml}
    - {import: taxes, from: apis/prices.yaml}
    - {import: rates, from: "https://example.com/rates.yaml"}
binds:
  - {location: "file:///./vault/a.yaml"}
  - {location: "file:///app/vault/a.yaml"}
  - {location: "file:///./deep/vault/b.yaml"}
  - {location: "vault://elsewhere"}
  - {namespace: environment}
---
`

func TestOnlyTheStructuralFieldsAreRead(t *testing.T) {
	spec, err := Parse([]byte(sample), nil)
	require.NoError(t, err)
	assert.Equal(t, Spec{
		Display: "yes", Description: "Counts", Tier: "dev",
		Ports: []Port{
			{Name: "control", Number: 9464, Control: true}, {Name: "rest", Number: 8080, Public: true},
			{Name: "rest-8081", Number: 8081}, {Name: "port", Number: 80},
		},
		Consumed: []string{"stock", "prices", "taxes", "rates"},
		Binds:    []File{"/app/vault/a.yaml", "/app/deep/vault/b.yaml"},
		Imports:  []File{"/data/apis/prices.yaml"},
	}, spec)
	assert.Equal(t, "rest", spec.Main().Name)
}

func withPort(port string) string { return "capability: {exposes: [{port: " + port + "}]}\n" }

func withBinds(locations ...string) string {
	return withPort("1") + `binds: [{location: "file://` + strings.Join(locations, `"}, {location: "file://`) + `"}]`
}

func withImports(paths ...string) string {
	return `capability: {exposes: [{port: 1}], consumes: [{import: a, from: "` + strings.Join(paths, `"}, {import: b, from: "`) + `"}]}`
}

var badSpecs = []struct{ text, saying string }{
	{"# nothing", "the spec is empty"},
	{"a: [", "yaml: line 1"},
	{"a: 1\n---\nb: 2", "more than one YAML document"},
	{"[a]", "the spec must be a mapping"},
	{"info: {display: [a]}", "info.display must be text; capability.exposes must list"},
	{"capability: {exposes: {a: b}}", "capability.exposes must be a list"},
	{"capability: {exposes: [" + strings.Repeat("{},", 101) + "]}", "more than 100 entries"},
	{"capability: &self {<<: *self}", "capability.exposes must list"},
	{withPort("null"), "capability.exposes[0].port is required"},
	{withPort("0"), `from 1 to 65535, not "0"`},
	{withPort("4294967376"), "from 1 to 65535"},
	{withPort("80.5"), "from 1 to 65535"},
	{withPort(`"80"`), "must be a number"},
	{withPort("1, port: 2"), "capability.exposes[0].port is given twice"},
	{withPort("1}, {port: 1"), "capability.exposes[1].port 1 is taken by capability.exposes[0]"},
	{withBinds("/./a/../../b/c"), "binds[0].location must be a file below /app"},
	{withBinds("/./a/%2e%2e/c"), "below /app"},
	{withBinds("/etc/ssl/cert.pem"), "below /app"},
	{withBinds("/./a/"), "below /app"},
	{withBinds("/./a.yaml"), "needs a directory"},
	{withBinds("/./My_Keys/a"), "cannot name a Secret"},
	{withBinds("/./a/keys/x", "/./b/keys/x"), "binds[1].location clashes with /app/a/keys/x: both would come from the same key"},
	{withBinds("/./a/b/c", "/./a/b"), "one would be the directory of the other"},
	{withImports(""), "capability.consumes[0].from is required"},
	{withImports("../app/engine.jar"), "below /data"},
	{withImports("/app/engine.jar"), "below /data"},
	{withImports("./capability.yaml"), "which the operator writes"},
	{withImports("resilience.yaml/x"), "which the operator writes"},
	{withImports("a/x", "b/x"), "the same key"},
	{"capability: {exposes: [{import: a, from: 'https://example.com/a.yaml'}]}", "capability.exposes[0].from must be a file"},
	{"capability: {aggregates: {sums: {import: a, from: ../a.yaml}}}", "capability.aggregates.sums.from must be a file below /data"},
}

func TestABadSpecIsRefusedWithItsCause(t *testing.T) {
	for _, c := range badSpecs {
		_, err := Parse([]byte(c.text), nil)
		assert.ErrorContains(t, err, c.saying, c.text)
	}
}

func FuzzWhatParsesFitsAPod(f *testing.F) {
	f.Add([]byte(sample), []byte{})
	f.Add([]byte(importsEverything), []byte(sharedPorts))
	for _, c := range badSpecs {
		f.Add([]byte(c.text), []byte{})
	}
	f.Fuzz(func(t *testing.T, text, content []byte) {
		spec, _ := Parse(text, nil)
		imported := map[File][]byte{}
		for _, file := range spec.Imports {
			imported[file] = content
		}
		spec, err := Parse(text, imported)
		if err != nil {
			return
		}
		assert.Contains(t, spec.Ports, spec.Main())
		for i, port := range spec.Ports {
			assert.Empty(t, validation.IsValidPortName(port.Name))
			assert.Empty(t, validation.IsValidPortNum(int(port.Number)))
			for _, other := range spec.Ports[:i] {
				assert.True(t, other.Name != port.Name && other.Number != port.Number)
			}
		}
		for root, files := range map[string][]File{"/app/": spec.Binds, "/data/": append(spec.Imports, SpecFile, ResilienceFile)} {
			for i, file := range files {
				assert.True(t, strings.HasPrefix(string(file), root) && path.Clean(string(file)) == string(file), file)
				for _, other := range files[:i] {
					assert.False(t, file == other || file.holds(other) || other.holds(file))
				}
			}
		}
	})
}
