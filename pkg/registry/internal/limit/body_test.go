package limit

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func listOf(entry string, n int) string { return "[" + strings.Repeat(entry+",", n-1) + entry + "]" }

func TestABodyThatCostsMoreThanItsSizeIsRefused(t *testing.T) {
	var labels strings.Builder
	for i := range maxEntries + 1 {
		fmt.Fprintf(&labels, "l%d: a\n", i)
	}
	for name, c := range map[string]struct{ body, want string }{
		"a large group":      {`{"spec":{"userRefs":` + listOf(`"a"`, maxEntries) + `}}`, ""},
		"a small alias":      {"a: &a [x]\nb: *a", ""},
		"stars in JSON":      {`{"a":"&b *b \/"}`, ""},
		"no body":            {"", ""},
		"many values":        {listOf(listOf("1", 1000), 101), "too many values"},
		"many lines":         {strings.Repeat("- 1\n", maxValues+1), "too many values"},
		"a long list":        {listOf("1", maxEntries+1), "a list has too many entries"},
		"a large mapping":    {labels.String(), "a mapping has too many fields"},
		"many objects":       {listOf("{}", maxMergedEntries+1), "the limit is 2000"},
		"many finalizers":    {`{"metadata":{"finalizers":` + listOf(`"a"`, maxMergedEntries+1) + `}}`, "the limit is 2000"},
		"a long directive":   {`{"spec":{"$setElementOrder/a":` + listOf(`"a"`, maxMergedEntries+1) + `}}`, "the limit is 2000"},
		"aliases for a text": {"a: &a " + strings.Repeat("x", 10_000) + "\nb: " + listOf("*a", 100), "aliases that expand"},
	} {
		if err := checkBody([]byte(c.body)); c.want == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, c.want, name)
		}
	}
}
