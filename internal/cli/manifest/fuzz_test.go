package manifest

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/require"
)

func FuzzEveryErrorNamesItsFile(f *testing.F) {
	for _, seed := range []string{
		"apiVersion: v1\nkind: List\nitems: [{apiVersion: v1, kind: A}]\n", "\xff\xfek\x00:\x00", `{"kind":"A"} {"kind":1}`, "a: &a [*a]\n---\n<<: 1",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if _, err := Parse("some.yaml", bytes.NewReader(content)); err != nil {
			require.ErrorContains(t, err, "some.yaml")
		}
	})
}
