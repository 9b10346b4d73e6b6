package terminal

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/platform/safetext"
)

func TestTextCannotActOnATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"Zoë 日本 \"a\\b\" 100%": "Zoë 日本 \"a\\b\" 100%",
		"\x1b[2J":              `\x1b[2J`,
		"a\r\nb\tc":            `a\r\nb\tc`,
		"\u009b31m\x7f":        `\u009b31m\x7f`,
		"a\u202eb\u2066\u2028": `a\u202eb\u2066\u2028`,
		"\x9b\xff":             `\x9b\xff`,
	} {
		var out strings.Builder
		NewPrinter(&out).Linef("%s|%s", text, Red.Of(text))
		assert.Equal(t, want+"|"+want+"\n", out.String())
	}
}

func TestColumnsLineUpWhateverTheColourOrTheScript(t *testing.T) {
	var out strings.Builder
	(&Printer{out: &out, colour: true}).Table(nil, [][]any{{Red.Of("a"), 1}, {"日本", 2}, {"\n", ""}})
	assert.Equal(t, "\x1b[31ma\x1b[0m     1\n日本  2\n\\n\n", out.String())
}

func TestDocumentsAreSafeAndLoseNothing(t *testing.T) {
	value := map[string][]string{"k\u202e": {"a\u202eb", "\x1b[2J\u009b\x7f\u0085", "two\nlines\n", "yes", "1e3", "\uffff", `\u202e`, "😀", "\\\u202e", strings.Repeat("long \u2066 ", 40)}}
	var asJSON, asYAML strings.Builder
	require.NoError(t, NewPrinter(&asJSON).JSON(value))
	require.NoError(t, NewPrinter(&asYAML).YAML(value))

	var fromJSON, fromYAML map[string][]string
	require.NoError(t, json.Unmarshal([]byte(asJSON.String()), &fromJSON))
	require.NoError(t, yaml.Unmarshal([]byte(asYAML.String()), &fromYAML))
	assert.Equal(t, value, fromJSON)
	assert.Equal(t, value, fromYAML)
	assert.False(t, strings.ContainsFunc(strings.ReplaceAll(asJSON.String()+asYAML.String(), "\n", ""), safetext.Unsafe))
}
