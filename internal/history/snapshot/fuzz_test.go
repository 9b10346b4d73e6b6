package snapshot

import (
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func zipped(t testing.TB, content []byte) []byte {
	var blob bytes.Buffer
	zipper, _ := gzip.NewWriterLevel(&blob, gzip.BestSpeed)
	_, err := zipper.Write(content)
	require.NoError(t, errors.Join(err, zipper.Close()))
	return blob.Bytes()
}

// The content is fuzzed and then compressed, or few inputs would get past gzip's checksum.
func FuzzWhatDecodesCanBeUnsealedAndEncoded(f *testing.F) {
	keys := NewKeys()
	f.Add([]byte(`{"formatVersion":1,"manifests":[{"kind":"Secret","data":{"a":1}}],"sealed":"AAAA","keyID":"` + keys.current() + `"}`))
	f.Add([]byte(`{"formatVersion":1,"manifests":[null]}`))
	f.Add([]byte(`{"formatVersion":1,"manifests":[{"kind":"ConfigMap"}],"owners":{"a":"b"}}`))
	f.Fuzz(func(t *testing.T, content []byte) {
		blob := zipped(t, content)
		s, err := Decode(blob, Digest(blob))
		if err != nil {
			return
		}
		manifests, err := s.Unseal(keys)
		require.Equal(t, s.Sealed != nil, err != nil, "nothing that was not sealed with the key opens")
		require.NotContains(t, manifests, (*unstructured.Unstructured)(nil))
		_, err = s.Encode()
		require.NoError(t, err)
	})
}

func TestASnapshotIsBoundedBothWays(t *testing.T) {
	sized := func(bytes int) *Snapshot {
		return &Snapshot{Manifests: []*unstructured.Unstructured{{Object: map[string]any{"kind": "ConfigMap", "data": strings.Repeat("a", bytes)}}}}
	}
	blob, err := sized(maxBytes - 200).Encode()
	require.NoError(t, err)
	_, err = Decode(blob, Digest(blob))
	require.NoError(t, err)

	_, err = sized(maxBytes).Encode()
	assert.ErrorContains(t, err, "more than 16 MiB")
	bomb := zipped(t, append([]byte(`{"application":"`), bytes.Repeat([]byte("a"), maxBytes+1)...))
	_, err = Decode(bomb, Digest(bomb))
	assert.ErrorIs(t, err, ErrCorrupt)
}
