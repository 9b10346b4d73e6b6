package snapshot

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestSecretsOpenOnlyWithTheirKey(t *testing.T) {
	manifests := []*unstructured.Unstructured{
		{Object: map[string]any{"kind": "ConfigMap", "data": map[string]any{"a": "open"}}},
		{Object: map[string]any{"kind": "Secret", "data": map[string]any{"a": "c2VhbGVk"}}},
	}
	keys, taken := NewKeys(), &Snapshot{Application: "shop", Generation: 1}
	require.ErrorIs(t, taken.Seal(manifests, nil), ErrKeyMissing)
	require.NoError(t, taken.Seal(manifests, keys))
	blob, err := taken.Encode()
	require.NoError(t, err)
	read, err := Decode(blob, Digest(blob))
	require.NoError(t, err)

	rotated := maps.Clone(keys)
	maps.Copy(rotated, NewKeys())
	whole, err := read.Unseal(rotated)
	require.NoError(t, err)
	assert.Equal(t, manifests, whole)

	for name, wrong := range map[string]Keys{"lost": NewKeys(), "replaced": {taken.KeyID: make([]byte, 32)}} {
		rest, err := read.Unseal(wrong)
		assert.ErrorIs(t, err, ErrKeyMissing, name)
		assert.Equal(t, manifests[:1], rest, name)
	}
	_, err = Decode(blob[:len(blob)/2], Digest(blob[:len(blob)/2]))
	assert.ErrorIs(t, err, ErrCorrupt)
}
