package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

// MinPartBytes is the size from which an object is worth storing apart.
const MinPartBytes = 32 << 10

// A Part is a large object that is stored apart from its snapshot, so that all snapshots which have it can share it.
type Part struct {
	// ID is the same for the same manifest and key. It may be shown to anyone, because it cannot be computed without
	// the key. A manifest has its namespace, so nobody gets the ID of a guess by creating it in their own.
	ID string `json:"id"`
	// Digest hashes the content. It is as confidential as the snapshot.
	Digest string `json:"digest"`
	// Index is the object's place in the snapshot's manifests.
	Index int `json:"index"`
	// Sealed is true for a Secret. Its masked manifest stays in the snapshot.
	Sealed bool `json:"sealed,omitempty"`

	// content is the manifest's JSON, encrypted if the part is sealed.
	content []byte
}

// partsOf returns parts for the largest manifests, in the manifests' order. Without a key there are none.
func partsOf(manifests []*unstructured.Unstructured, keys Keys, limit int) ([]Part, error) {
	if limit <= 0 || keys.check(keys.current()) != nil {
		return nil, nil
	}
	var parts []Part
	for i, manifest := range manifests {
		content, err := json.Marshal(manifest.Object)
		if err != nil {
			return nil, err
		}
		if len(content) >= MinPartBytes {
			parts = append(parts, Part{Index: i, Sealed: manifest.GetKind() == inventory.Secret, content: content})
		}
	}
	slices.SortStableFunc(parts, func(a, b Part) int { return cmp.Compare(len(b.content), len(a.content)) })
	parts = parts[:min(len(parts), limit)]
	slices.SortFunc(parts, func(a, b Part) int { return cmp.Compare(a.Index, b.Index) })
	for i := range parts {
		if err := parts[i].seal(keys); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// seal names the part, and encrypts a Secret. The nonce comes from the content, so that equal Secrets are equal parts.
func (p *Part) seal(keys Keys) error {
	hash, err := keys.hash(p.content)
	if err != nil {
		return err
	}
	id, nonce := hash[:16], hash[16:28]
	if p.Sealed {
		p.content, err = keys.sealWithNonce(nonce, p.content, []byte(partIdentity))
	}
	p.ID, p.Digest = fmt.Sprintf("%x", id), Digest(p.content)
	return err
}

// Size returns the bytes of the part before compression.
func (p *Part) Size() int { return len(p.content) }

// Encode returns the bytes to store. They differ each time, as does their size.
func (p *Part) Encode() ([]byte, error) {
	return compress(func() ([]byte, error) { return p.content, nil })
}

// IsIn reports whether stored bytes are an intact copy of the part.
func (p *Part) IsIn(blob []byte) bool {
	_, err := p.decode(blob, len(p.content))
	return err == nil
}

func (p *Part) decode(blob []byte, limit int) ([]byte, error) {
	var content []byte
	reader, err := decompress(blob, limit)
	if err == nil {
		content, err = io.ReadAll(reader)
	}
	if err != nil || Digest(content) != p.Digest {
		return nil, fmt.Errorf("%w: its part %s is not as it was written", ErrCorrupt, p.ID)
	}
	return content, nil
}

// Attach completes a decoded snapshot. It calls read for the stored bytes of each of s.Parts, and verifies them.
func (s *Snapshot) Attach(read func(i int) ([]byte, error)) error {
	room := maxBytes
	for i := range s.Parts {
		part := &s.Parts[i]
		blob, err := read(i)
		if err != nil {
			return err
		}
		content, err := part.decode(blob, room)
		if err != nil {
			return err
		}
		room -= len(content)
		if part.Sealed {
			part.content = content
			continue
		}
		manifest := &unstructured.Unstructured{}
		if manifest.UnmarshalJSON(content) != nil || part.Index < 0 || part.Index > len(s.Manifests) {
			return fmt.Errorf("%w: its part %s is not one of its manifests", ErrCorrupt, part.ID)
		}
		s.Manifests = slices.Insert(s.Manifests, part.Index, manifest)
	}
	return nil
}
