package snapshot

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
)

func TestKnowingASnapshotsContentGivesNeitherItsDigestNorItsSize(t *testing.T) {
	const tries = 20
	digests, sizes := sets.New[string](), sets.New[int]()
	for range tries {
		blob, err := (&Snapshot{Application: "shop"}).Encode()
		require.NoError(t, err)
		read, err := Decode(blob, Digest(blob))
		require.NoError(t, err)
		assert.Equal(t, "shop", read.Application)
		digests.Insert(Digest(blob))
		sizes.Insert(len(blob))
	}
	assert.Len(t, digests, tries)
	assert.Greater(t, len(sizes), 1)
}
