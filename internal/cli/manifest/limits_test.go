package manifest

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADocumentOfTooManyValuesIsRefused(t *testing.T) {
	for _, text := range []string{
		"a: [" + strings.Repeat("1,", maxValues) + "1]",
		`{"a":[` + strings.Repeat("1,", maxValues) + "1]}",
		strings.Repeat("- 1\n", maxValues+1),
		"a: &a [" + strings.Repeat("1,", 1000) + "1]\nb: [" + strings.Repeat("*a,", maxValues/1000) + "]",
	} {
		_, err := Parse("f", strings.NewReader(text))
		assert.ErrorContains(t, err, "f:1: brings the input to more than 600000 keys and values")
	}
}

func TestOnlyTheObjectsThatAreKeptCountTowardsTheLimit(t *testing.T) {
	text := strings.Repeat(yamlOf("a")+"---\n", 10)
	nearlyFull := func(keep bool) *parser {
		return &parser{keptValues: maxValues - 50, keep: func(Document) bool { return keep }}
	}
	require.ErrorIs(t, nearlyFull(true).parse("f", strings.NewReader(text)), errTooMany)

	p := nearlyFull(false)
	require.NoError(t, p.parse("f", strings.NewReader(text)))
	assert.Equal(t, 10, p.skipped)
}
