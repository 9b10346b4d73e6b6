package safetext

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClippedTextFitsAsItIsStored(t *testing.T) {
	for text, want := range map[string]string{
		"0123456789":  "0123456789",
		"0123456789a": "0123456...",
		"éééééé":      "ééé...",
		"a<b":         "a<b",
		"a<<":         "a<...",
		"\x00\x00":    "\x00...",
	} {
		assert.Equal(t, want, Clip(text, 10))
	}
}

func TestLongNamesStayApart(t *testing.T) {
	start := strings.Repeat("n", 100)
	assert.Equal(t, start, ClipName(start, 100))
	assert.Len(t, ClipName(start+"a", 100), 100)
	assert.NotEqual(t, ClipName(start+"a", 100), ClipName(start+"b", 100))
}
