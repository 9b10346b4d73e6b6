// Package snapshot defines how an application's manifests are stored: as gzipped JSON, in which
// Secrets are masked and stand again, whole, in an encrypted part.
package snapshot

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

const (
	formatVersion = 1
	// maxBytes bounds a snapshot before compression, and so what reading one can cost.
	maxBytes = 64 << 20
	// Mask stands for each value of a Secret.
	Mask = "***"
)

// ErrCorrupt means that the stored bytes are not the ones that were written.
var ErrCorrupt = errors.New("the snapshot is corrupt")

// Snapshot is an application as it stood in one namespace.
type Snapshot struct {
	FormatVersion int       `json:"formatVersion"`
	Application   string    `json:"application"`
	Namespace     string    `json:"namespace"`
	Generation    int64     `json:"generation"`
	TakenAt       time.Time `json:"takenAt"`
	// Manifests holds every object, with the values of Secrets masked.
	Manifests []*unstructured.Unstructured `json:"manifests"`
	// Owners describes, by namespace/Kind/name, the owner of each object that an operator writes.
	Owners map[string]string `json:"owners,omitempty"`
	// Sealed is the AES-256-GCM encryption, with the key KeyID, of the Secrets as a JSON list.
	Sealed []byte `json:"sealed,omitempty"`
	KeyID  string `json:"keyID,omitempty"`
}

// Seal sets the snapshot's manifests. It needs a key only if there are Secrets among them.
func (s *Snapshot) Seal(manifests []*unstructured.Unstructured, keys Keys) error {
	var secrets []*unstructured.Unstructured
	s.Manifests = slices.Clone(manifests)
	for i, manifest := range manifests {
		if manifest.GetKind() == inventory.Secret {
			secrets, s.Manifests[i] = append(secrets, manifest), manifest.DeepCopy()
			inventory.MapValues(s.Manifests[i], func(string) string { return Mask })
		}
	}
	if len(secrets) == 0 {
		return nil
	}
	aead, err := keys.cipher(keys.current())
	if err != nil {
		return err
	}
	plain, err := json.Marshal(secrets)
	s.KeyID, s.Sealed = keys.current(), aead.Seal(nil, nil, plain, s.identity())
	return err
}

// identity ties the sealed part to its snapshot.
func (s *Snapshot) identity() []byte {
	return fmt.Appendf(nil, "%s/%s/%d", s.Application, s.Namespace, s.Generation)
}

// Unseal returns every manifest whole. With ErrKeyMissing, it returns all but the Secrets.
func (s *Snapshot) Unseal(keys Keys) ([]*unstructured.Unstructured, error) {
	manifests := slices.DeleteFunc(slices.Clone(s.Manifests), func(m *unstructured.Unstructured) bool { return m.GetKind() == inventory.Secret })
	if s.Sealed == nil {
		return manifests, nil
	}
	aead, err := keys.cipher(s.KeyID)
	if err != nil {
		return manifests, err
	}
	plain, err := aead.Open(nil, nil, s.Sealed, s.identity())
	if err != nil {
		return manifests, fmt.Errorf("%w: the key with the id %q is not the one that it was encrypted with", ErrKeyMissing, s.KeyID)
	}
	var secrets []*unstructured.Unstructured
	if json.Unmarshal(plain, &secrets) != nil { // The decoder's error could quote a value.
		return nil, fmt.Errorf("%w: its Secrets do not parse", ErrCorrupt)
	}
	return append(manifests, secrets...), nil
}

// compressors are reused, since each takes a megabyte and most snapshots a kilobyte.
var compressors = sync.Pool{New: func() any { return gzip.NewWriter(io.Discard) }}

// Encode returns the bytes to store.
func (s *Snapshot) Encode() ([]byte, error) {
	s.FormatVersion = formatVersion
	content, err := json.Marshal(s)
	if err != nil {
		return nil, err
	}
	if len(content) > maxBytes {
		return nil, fmt.Errorf("the application's manifests in %s take more than %d MiB", s.Namespace, maxBytes>>20)
	}
	var blob bytes.Buffer
	compressor := compressors.Get().(*gzip.Writer)
	defer compressors.Put(compressor)
	compressor.Reset(&blob)
	_, err = compressor.Write(content)
	err = errors.Join(err, compressor.Close())
	return blob.Bytes(), err
}

// Digest identifies stored bytes. Secrets are encrypted in them, so it tells nothing of their values.
func Digest(blob []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(blob)) }

// Decode reads stored bytes, which must have the given digest.
func Decode(blob []byte, digest string) (*Snapshot, error) {
	if actual := Digest(blob); actual != digest {
		return nil, fmt.Errorf("%w: its digest is %s, but %s was recorded", ErrCorrupt, actual, digest)
	}
	var s Snapshot
	content, err := gzip.NewReader(bytes.NewReader(blob))
	if err == nil {
		err = json.NewDecoder(io.LimitReader(content, maxBytes)).Decode(&s)
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	case s.FormatVersion != formatVersion:
		return nil, fmt.Errorf("the snapshot has format %d, which needs a later release of Telark", s.FormatVersion)
	case slices.Contains(s.Manifests, nil):
		return nil, fmt.Errorf("%w: a manifest is empty", ErrCorrupt)
	}
	return &s, nil
}
