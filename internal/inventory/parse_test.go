package inventory

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestNoDigestCanBeWorkedOutWithoutTheKey(t *testing.T) {
	custom := Kind{GroupVersionResource: kind("example.com", "v1", "databases", "").GroupVersionResource, Name: "Database", Custom: true}
	for _, kind := range append([]Kind{custom}, Kinds...) {
		manifest := &unstructured.Unstructured{}
		manifest.SetGroupVersionKind(kind.GroupVersionKind())
		manifest.SetAnnotations(map[string]string{"password": "guessed"})
		hashes := map[string]bool{}
		for _, key := range []string{"real", "guessed"} {
			o, err := Parser{Key: []byte(key)}.ParseManifest(manifest)
			require.NoError(t, err)
			assert.Equal(t, o.Digest, o.Signature, kind.Name)
			hashes[o.Digest[len("abcd:"):]] = true
		}
		assert.Len(t, hashes, 2, kind.Name)
	}
}

func TestAFingerprintThatWasStoredWithoutAKeyConverts(t *testing.T) {
	const content = `{"kind":"Database","metadata":{"name":"db"},"spec":{"password":"a"}}`
	manifest, parser := &unstructured.Unstructured{}, Parser{Key: []byte("key")}
	require.NoError(t, manifest.UnmarshalJSON([]byte(content)))
	manifest.SetAPIVersion("example.com/v1")
	o, err := parser.ParseManifest(manifest)
	require.NoError(t, err)

	plain := fmt.Sprintf("%x", sha256.Sum256([]byte(content)))[:16]
	assert.Equal(t, o.Digest, parser.Keyed(plain))
	assert.Equal(t, o.Digest+"/3", parser.Keyed(plain+"/3"))
	assert.Equal(t, o.Digest, parser.Keyed(o.Digest))
	assert.Empty(t, parser.Keyed(""))
}
