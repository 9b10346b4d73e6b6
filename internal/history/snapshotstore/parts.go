package snapshotstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// PartPrefix is how the path of every copy of a part begins, in the store that new snapshots go to.
func (a *Archive) PartPrefix(part *snapshot.Part) string { return a.stores[0].Prefix() + part.ID }

// DescribePart encodes a new copy of a part without storing it. Its path has never been used before, so that the
// deletion of an earlier copy cannot hit it, however late that deletion arrives.
func (a *Archive) DescribePart(part *snapshot.Part) (v1alpha1.SnapshotPart, []byte, error) {
	blob, err := part.Encode()
	return v1alpha1.SnapshotPart{Path: a.PartPrefix(part) + strings.ToLower(rand.Text()[:8]), Size: int64(len(blob))}, blob, err
}

// HasPart reports whether there is an intact copy of a part at a path.
func (a *Archive) HasPart(ctx context.Context, path string, part *snapshot.Part) (bool, error) {
	blob, err := a.get(ctx, path)
	if errors.Is(err, ErrNotFound) || errors.Is(err, snapshot.ErrCorrupt) {
		return false, nil
	}
	return err == nil && part.IsIn(blob), err
}

func (a *Archive) attachParts(ctx context.Context, s *snapshot.Snapshot, listed []v1alpha1.SnapshotPart) error {
	if len(listed) != len(s.Parts) {
		return fmt.Errorf("%w: it has %d parts, but %d were recorded", snapshot.ErrCorrupt, len(s.Parts), len(listed))
	}
	return s.Attach(func(i int) ([]byte, error) {
		blob, err := a.get(ctx, listed[i].Path)
		if err != nil {
			return nil, fmt.Errorf("its part %s: %w", listed[i].Path, err)
		}
		return blob, nil
	})
}
