package snapshot

import (
	"encoding/json"
	"io"
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
)

func object(kind, namespace, value string, size int) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{
		"kind": kind, "metadata": map[string]any{"namespace": namespace},
		"data": map[string]any{"a": value + strings.Repeat("=", size)},
	}}
}

func sealed(t *testing.T, application string, keys Keys, manifests ...*unstructured.Unstructured) *Snapshot {
	s := &Snapshot{Application: application, MaxParts: 3}
	require.NoError(t, s.Seal(manifests, keys))
	return s
}

// stored returns a snapshot as it is decoded, and the blobs of its parts.
func stored(t *testing.T, s *Snapshot) (_ *Snapshot, parts [][]byte) {
	for i := range s.Parts {
		blob, err := s.Parts[i].Encode()
		require.NoError(t, err)
		parts = append(parts, blob)
	}
	blob, err := s.Encode()
	require.NoError(t, err)
	read, err := Decode(blob, Digest(blob))
	require.NoError(t, err)
	return read, parts
}

func from(blobs ...[]byte) func(int) ([]byte, error) {
	return func(i int) ([]byte, error) { return blobs[i], nil }
}

func TestTheLargestObjectsAreStoredApartAndComeBackWhole(t *testing.T) {
	keys, manifests := NewKeys(), []*unstructured.Unstructured{
		object("ConfigMap", "shop", "large", 2*MinPartBytes),
		object("Secret", "shop", "hidden-large", 2*MinPartBytes),
		object("ConfigMap", "shop", "fourth largest", MinPartBytes),
		object("Secret", "shop", "hidden-small", 0),
		object("ConfigMap", "shop", "largest", 3*MinPartBytes),
	}
	read, blobs := stored(t, sealed(t, "shop", keys, manifests...))
	require.Len(t, blobs, 3)
	assert.Len(t, read.Manifests, 3, "the Secrets' masks and the fourth largest")
	require.NoError(t, read.Attach(from(blobs...)))
	for _, i := range []int{0, 2, 4} {
		assert.Equal(t, manifests[i], read.Manifests[i])
	}
	for _, blob := range blobs {
		reader, err := decompress(blob, maxBytes)
		require.NoError(t, err)
		content, err := io.ReadAll(reader)
		require.NoError(t, err)
		assert.NotContains(t, string(content), "hidden")
	}
	visible, err := json.Marshal(read)
	require.NoError(t, err)
	assert.NotContains(t, string(visible), "hidden")

	rotated := maps.Clone(keys)
	maps.Copy(rotated, NewKeys())
	whole, err := read.Unseal(rotated)
	require.NoError(t, err)
	assert.ElementsMatch(t, manifests, whole)
	rest, err := read.Unseal(NewKeys())
	assert.ErrorIs(t, err, ErrKeyMissing)
	assert.Len(t, rest, 3, "only Secrets need the key")

	assert.Empty(t, sealed(t, "shop", nil, manifests[0]).Parts, "without a key, a part could not be named safely")
}

func TestAPartIsSharedButConfirmsNoGuess(t *testing.T) {
	for _, kind := range []string{"ConfigMap", "Secret"} {
		keys := NewKeys()
		partOf := func(application string, keys Keys, namespace, value string) *Part {
			return &sealed(t, application, keys, object(kind, namespace, value, MinPartBytes)).Parts[0]
		}
		part, same, sizes := partOf("shop", keys, "prod", "1234"), partOf("cart", keys, "prod", "1234"), sets.New[int]()
		assert.Equal(t, part.ID, same.ID)
		for range 20 {
			blob, err := part.Encode()
			require.NoError(t, err)
			assert.True(t, same.IsIn(blob))
			sizes.Insert(len(blob))
		}
		assert.Greater(t, len(sizes), 1)
		assert.NotEqual(t, part.ID, partOf("shop", keys, "prod", "1235").ID, "another value")
		assert.NotEqual(t, part.ID, partOf("shop", NewKeys(), "prod", "1234").ID, "the right guess without the key")
		assert.NotEqual(t, part.ID, partOf("shop", keys, "mine", "1234").ID, "the right guess in the guesser's namespace")
	}
}

func TestAPartThatIsNotTheOneWrittenIsCorrupt(t *testing.T) {
	for _, kind := range []string{"ConfigMap", "Secret"} {
		keys := NewKeys()
		s := sealed(t, "shop", keys, object(kind, "shop", "one", MinPartBytes))
		read, own := stored(t, s)
		_, other := stored(t, sealed(t, "shop", keys, object(kind, "shop", "two", MinPartBytes)))
		for name, blob := range map[string][]byte{"another": other[0], "cut": own[0][:len(own[0])-20], "empty": nil} {
			assert.ErrorIs(t, read.Attach(from(blob)), ErrCorrupt, name)
			assert.False(t, s.Parts[0].IsIn(blob), name)
		}
	}
}

func TestASecretsPartDoesNotOpenInAnotherSnapshot(t *testing.T) {
	keys := NewKeys()
	theirs, blobs := stored(t, sealed(t, "bank", keys, object("Secret", "shop", "theirs", MinPartBytes)))
	mine, _ := stored(t, sealed(t, "shop", keys, object("Secret", "shop", "mine", MinPartBytes)))
	mine.Parts = theirs.Parts
	require.NoError(t, mine.Attach(from(blobs...)))
	manifests, err := mine.Unseal(keys)
	assert.Error(t, err)
	assert.Empty(t, manifests)
}

func TestPartsCountTowardsASnapshotsBound(t *testing.T) {
	s := &Snapshot{Parts: []Part{{content: make([]byte, maxBytes)}}}
	_, err := s.Encode()
	assert.ErrorIs(t, err, ErrTooLarge)
}
