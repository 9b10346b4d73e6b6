// Package snapshot defines how an application's manifests are stored. A snapshot is gzipped JSON in which the values of
// Secrets are masked. A separate, encrypted part has the complete Secrets.
package snapshot

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

const (
	formatVersion = 1
	// MaxManifestBytes limits the total size of an application's manifests.
	// That limits the memory that a snapshot or a rollback takes.
	MaxManifestBytes = 16 << 20
	// maxBytes bounds a snapshot before compression. It leaves room for escapes, and for the sealed Secrets.
	maxBytes = 2 * MaxManifestBytes
	// TooLarge is the reason that a condition gives for ErrTooLarge.
	TooLarge = "TooLarge"
	// Mask stands for each value of a Secret.
	Mask = "***"
)

// ErrCorrupt means that the stored bytes are not the ones that were written.
var ErrCorrupt = errors.New("the snapshot is corrupt")

// ErrTooLarge means that no snapshot can be taken until the application shrinks.
var ErrTooLarge = fmt.Errorf("the application's manifests take more than %d MiB; split it with labels", MaxManifestBytes>>20)

// Snapshot is a copy of the manifests of one installation at one generation.
type Snapshot struct {
	FormatVersion int       `json:"formatVersion"`
	Application   string    `json:"application"`
	Namespace     string    `json:"namespace"`
	Release       string    `json:"release,omitempty"`
	Generation    int64     `json:"generation"`
	TakenAt       time.Time `json:"takenAt"`
	// Manifests holds every object, with the values of Secrets masked.
	Manifests []*unstructured.Unstructured `json:"manifests"`
	// Owners describes, by namespace/Kind/name, the owner of each object that an operator writes.
	Owners map[string]string `json:"owners,omitempty"`
	// Writers has the field managers of each object, by namespace/Kind/name.
	Writers map[string][]inventory.Writer `json:"writers,omitempty"`
	// Sealed is the JSON list of the Secrets, encrypted with AES-256-GCM. KeyID names the key.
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

// identity is the additional authenticated data. It keeps the sealed part from being moved to another snapshot.
func (s *Snapshot) identity() []byte {
	return fmt.Appendf(nil, "%s/%s/%d", s.Application, s.Namespace, s.Generation)
}

// Unseal returns every manifest, with the Secrets decrypted. With ErrKeyMissing, it still returns the other manifests.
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
