package manifest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

func yamlOf(name string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: " + name + "\n"
}

func jsonOf(name string) string {
	return `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "` + name + `"}}`
}

func namesAndLines(documents []Document) string {
	var all []string
	for _, d := range documents {
		all = append(all, fmt.Sprintf("%s@%d", d.Object.GetName(), d.Locate("metadata.name").Line))
	}
	return strings.Join(all, " ")
}

func TestFilesAreReadAsPeopleSaveThem(t *testing.T) {
	two := yamlOf("é") + "---\n" + yamlOf("b")
	utf16 := func(order unicode.Endianness) string {
		text, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(two, "\n", "\r\n"))
		require.NoError(t, err)
		return text
	}
	for name, c := range map[string]struct{ text, want string }{
		"several documents":  {two, "é@4 b@9"},
		"CRLF":               {strings.ReplaceAll(two, "\n", "\r\n"), "é@4 b@9"},
		"byte-order marks":   {"\uFEFF" + yamlOf("a") + "---\n\uFEFF" + yamlOf("b"), "a@4 b@9"},
		"UTF-16LE":           {utf16(unicode.LittleEndian), "é@4 b@9"},
		"UTF-16BE":           {utf16(unicode.BigEndian), "é@4 b@9"},
		"empty and comments": {"# top\n---\n--- # next\n\nnull\n---\n" + yamlOf("a") + "...\n---", "a@10"},
		"a JSON stream":      {jsonOf("a") + jsonOf(`\ud83d\ude00`) + "\n\n\t" + jsonOf("c"), "a@1 😀@1 c@3"},
		"JSON among YAML":    {jsonOf("a") + "\n---\n" + yamlOf("b"), "a@1 b@6"},
		"flow style":         {`{"apiVersion": v1, kind: ConfigMap, metadata: {name: a}}`, "a@1"},
		"a List":             {"apiVersion: v1\nkind: List\nitems:\n- " + jsonOf("a") + "\n- " + jsonOf("b"), "a@4 b@5"},
		"a typed list":       {"apiVersion: v1\nkind: ConfigMapList\nitems:\n- metadata: {name: a}", "a@4"},
		"a kind named List":  {"apiVersion: x/v1\nkind: AllowList\nmetadata: {name: a}", "a@3"},
		"CR":                 {strings.ReplaceAll(two, "\n", "\r"), "é@4 b@9"},
		"JSON after ---":     {"---\n" + jsonOf(`\/`) + "\n---\n---\n" + jsonOf("b") + "\n...\n", "/@2 b@5"},
		"a 4096-byte line":   {fmt.Sprintf("%-4096s", jsonOf("a")), "a@1"},
		"a merge key":        {"base: &base\n  name: a\napiVersion: v1\nkind: X\nmetadata:\n  <<: *base", "a@2"},
	} {
		documents, err := Parse("f", strings.NewReader(c.text))
		require.NoError(t, err, name)
		assert.Equal(t, c.want, namesAndLines(documents), name)
	}
}

func TestValuesAreReadAsKubectlReadsThem(t *testing.T) {
	documents, err := Parse("f", strings.NewReader(yamlOf("a")+"spec: [no, 'no', 0644, 9007199254740993, 0.5, 2026-12-24]"))
	require.NoError(t, err)
	assert.Equal(t, []any{false, "no", int64(420), int64(9007199254740993), 0.5, "2026-12-24"}, documents[0].Object.Object["spec"])
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 9))
	}
	first := yamlOf("a") + "---\n"
	for _, c := range []struct{ text, want string }{
		{first + "a: b: c", "f:6: is not valid YAML: mapping values are not allowed"},
		{first + "a:\n\tb: c", "f:7: is not valid YAML: found character that cannot start any token; indent with spaces"},
		{"a:\u00a0b\nc: d", "f:2: is not valid YAML: mapping values are not allowed in this context; this line or the one before has a no-break space"},
		{"```yaml\n" + first, "remove the Markdown fence"},
		{"a: 1\n{{- if .Values.b }}\nb: 2", "a template must be rendered first"},
		{first + "a: 1\nb: [1, 2\nc: 3", "f:7: is not valid YAML: did not find expected ',' or ']'"},
		{first + "a: 1\n--- {b: 2}", "f:7: a document must start on the line after its ---"},
		{first + "{\"a\": 1,\n\"b\" 2}", "f:7: is not valid JSON"},
		{jsonOf("a") + "\n{\"a\": [", "f:2: is not valid JSON: unexpected EOF"},
		{"--- {b: 2}\n", "f:1: a document must start on the line after its ---"},
		{"{{- if .Values.b }}\nb: 2", "a template must be rendered first"},
		{"{\n  a: 1,\n  b: @\n}", "f:3: is not valid YAML"},
		{jsonOf("a") + ": b", "f:1: is not valid JSON"},
		{jsonOf("a") + "\n" + bomb, "f:2: is not valid JSON"},
		{"\u00a0" + `{"apiVersion":"v1","kind":"Pod"}`, "f:1: is not valid JSON"},
		{"\uFEFF" + first + "# caf\xe9", "f:6: is neither UTF-8 nor UTF-16"},
		{first + "# caf\xe9", "f:6: is neither UTF-8 nor UTF-16"},
		{"a\x00:\x00", "f:1: is neither UTF-8 nor UTF-16"},
		{first + "just words", "f:6: is not a Kubernetes object"},
		{first + "apiVersion: v1\nKind: Pod", "f:6: kind: is missing"},
		{"apiVersion: v1\nkind: List\nitems:\n- " + jsonOf("a") + "\n- kind: Pod", "f:5: apiVersion: is missing"},
		{"apiVersion: v1\nkind: List\nitems: 3", "f:3: items: must be a list"},
		{strings.Repeat("#", maxBytes+1), "f: is larger than 16 MiB"},
		{"a: " + strings.Repeat("[", 101) + strings.Repeat("]", 101), "f:1: is nested more than 100 levels deep"},
		{strings.Repeat("[", 1<<18), "f:1: is nested more than 100 levels deep"},
		{strings.Repeat(`{"a":`, 1<<18), "f:1: is nested more than 100 levels deep"},
		{"a: &a [*a]", "f:1: is nested more than 100 levels deep"},
		{bomb, "f:1: has aliases that expand to more than 16 MiB"},
		{"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [" + strings.Repeat("*a, ", 20) + "]", "f:1: has aliases that expand"},
	} {
		_, err := Parse("f", strings.NewReader(c.text))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestAFieldIsFoundAtItsLineOrAtItsParents(t *testing.T) {
	documents, err := Parse("f", strings.NewReader(yamlOf("a")+`  labels:
    a: x
    a.b/c: y
spec:
  rules:
    - id: 1
    - id: 2
      tags:
        - x
      id: 3
`))
	require.NoError(t, err)
	for path, line := range map[string]int{
		"": 1, "status": 1, "metadata.labels[a.b/c]": 7, "metadata.labels.a.b/c": 7, "spec.mode": 8,
		"spec.rules[1].tags[0]": 13, "spec.rules[1].id": 14, "spec.rules[0].tags": 10, "spec.rules[2]": 9,
	} {
		assert.Equal(t, line, documents[0].Locate(path).Line, path)
	}
	assert.Equal(t, []Duplicate{{Field: "spec.rules[1].id", Line: 14, FirstLine: 11}}, documents[0].Duplicates())
}

func TestDirectoriesAreReadAtAnyDepthAndEachFileOnce(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(dir, "sub", "empty"), 0o700))
	for name, text := range map[string]string{"a.yaml": yamlOf("a"), "sub/b.YML": yamlOf("b"), "sub/c.json": jsonOf("c"), "notes.txt": "words"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	documents, err := Read([]string{dir, "-", dir + "/./a.yaml"}, strings.NewReader(yamlOf("d")))
	require.NoError(t, err)
	assert.Equal(t, "a@4 b@4 c@1 d@4", namesAndLines(documents))

	_, err = Read([]string{filepath.Join(dir, "sub", "empty"), "-"}, strings.NewReader("# nothing\n---\n"))
	require.ErrorContains(t, err, "no manifest in")
	_, err = Read([]string{dir, filepath.Join(dir, "notes.txt"), filepath.Join(dir, "gone.yaml")}, nil)
	require.ErrorContains(t, err, "notes.txt:1: is not a Kubernetes object")
	require.ErrorIs(t, err, os.ErrNotExist)
}
