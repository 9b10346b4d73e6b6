package snapshotter

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// These bound the parts in a status. Objects beyond them are stored within their snapshots.
const (
	maxPartsPerSnapshot    = 16
	maxPartsPerApplication = 1024
)

// RoomForParts returns how many parts an application's next snapshot may have.
func RoomForParts(listed []v1alpha1.SnapshotRef) int {
	return min(maxPartsPerSnapshot, maxPartsPerApplication-len(partPaths(listed...)))
}

// placeParts finds a stored copy of each part, or encodes a new one. It returns the new ones' blobs by path.
func (s *Snapshotter) placeParts(ctx context.Context, d Deposit, began time.Time) ([]v1alpha1.SnapshotPart, map[string][]byte, error) {
	var placed []v1alpha1.SnapshotPart
	blobs := map[string][]byte{}
	for i := range d.Parts {
		place, err := s.findPart(ctx, d.Application, &d.Parts[i], began)
		if err == nil && place.Path == "" {
			var blob []byte
			place, blob, err = s.Archive.DescribePart(&d.Parts[i])
			blobs[place.Path] = blob
		}
		if err != nil {
			return nil, nil, err
		}
		placed = append(placed, place)
	}
	return placed, blobs, nil
}

// findPart returns an intact copy, if there is one. It reads the copy, because a registry's own retention or a
// careless deletion would otherwise spoil every later snapshot too.
func (s *Snapshotter) findPart(ctx context.Context, application string, part *snapshot.Part, began time.Time) (v1alpha1.SnapshotPart, error) {
	for _, candidate := range s.reserveCopies(application, s.Archive.PartPrefix(part)) {
		if s.intactSince(candidate.Path, began) {
			return candidate, nil
		}
		switch intact, err := s.Archive.HasPart(ctx, candidate.Path, part); {
		case err != nil:
			return v1alpha1.SnapshotPart{}, err
		case intact:
			s.noteIntact(candidate.Path)
			return candidate, nil
		}
	}
	return v1alpha1.SnapshotPart{}, nil
}

func (s *Snapshotter) putParts(ctx context.Context, blobs map[string][]byte) error {
	for path, blob := range blobs {
		if err := s.Archive.Put(ctx, path, blob); err != nil {
			return err
		}
		s.noteIntact(path)
	}
	return nil
}

// intactSince lets the deposits that have waited for each other share one verification.
func (s *Snapshotter) intactSince(path string, since time.Time) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.intactAt[path].After(since)
}

func (s *Snapshotter) noteIntact(path string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.Clock.Now()
	maps.DeleteFunc(s.intactAt, func(_ string, at time.Time) bool { return now.Sub(at) > time.Minute })
	s.intactAt[path] = now
}

// reserveCopies returns the listed copies of a part, and keeps them from being deleted until the application settles.
func (s *Snapshotter) reserveCopies(application, prefix string) (copies []v1alpha1.SnapshotPart) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for listing := range s.books.snapshots() {
		for _, part := range listing.Parts {
			if strings.HasPrefix(part.Path, prefix) && !slices.Contains(copies, part) {
				copies = append(copies, part)
			}
		}
	}
	a := s.books.of(application)
	a.reserved = append(a.reserved, partPaths(v1alpha1.SnapshotRef{Parts: copies})...)
	return copies
}
