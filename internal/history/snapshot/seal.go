package snapshot

import (
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/telark/apiserver/internal/inventory"
)

// partIdentity is the additional authenticated data of a sealed part, which belongs to no single snapshot.
const partIdentity = "part"

// errUnparsable stands for the decoder's error, which could quote a value.
var errUnparsable = fmt.Errorf("%w: its Secrets do not parse", ErrCorrupt)

// Seal sets the snapshot's manifests and parts. Secrets need a key. Without one, other objects are not stored apart.
func (s *Snapshot) Seal(manifests []*unstructured.Unstructured, keys Keys) (err error) {
	s.FormatVersion, s.Manifests = formatVersion, nil
	if s.Parts, err = partsOf(manifests, keys, s.MaxParts); err != nil {
		return err
	}
	var secrets []*unstructured.Unstructured
	for i, manifest := range manifests {
		apart := slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Index == i })
		switch {
		case isSecret(manifest):
			masked := manifest.DeepCopy()
			inventory.MapValues(masked, func(string) string { return Mask })
			s.Manifests = append(s.Manifests, masked)
			if !apart {
				secrets = append(secrets, manifest)
			}
		case !apart:
			s.Manifests = append(s.Manifests, manifest)
		}
	}
	if !slices.ContainsFunc(manifests, isSecret) {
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

func isSecret(manifest *unstructured.Unstructured) bool {
	return manifest.GetKind() == inventory.Secret
}

// identity is the additional authenticated data. It keeps Secrets from being moved to another snapshot.
func (s *Snapshot) identity() []byte {
	identity := fmt.Appendf(nil, "%s/%s/%d", s.Application, s.Namespace, s.Generation)
	if s.FormatVersion == 1 {
		return identity
	}
	identity = fmt.Appendf(identity, "/%q", s.Release)
	for _, part := range s.Parts {
		if part.Sealed {
			identity = fmt.Appendf(identity, "/%q", part.Digest)
		}
	}
	return identity
}

// Unseal returns every manifest, with the Secrets decrypted. With ErrKeyMissing, it still returns the other manifests.
func (s *Snapshot) Unseal(keys Keys) ([]*unstructured.Unstructured, error) {
	manifests := slices.DeleteFunc(slices.Clone(s.Manifests), isSecret)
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
	if json.Unmarshal(plain, &secrets) != nil {
		return nil, errUnparsable
	}
	for _, part := range s.Parts {
		if !part.Sealed {
			continue
		}
		secret := &unstructured.Unstructured{}
		if plain, err = aead.Open(nil, nil, part.content, []byte(partIdentity)); err != nil || secret.UnmarshalJSON(plain) != nil {
			return nil, errUnparsable
		}
		secrets = append(secrets, secret)
	}
	return append(manifests, secrets...), nil
}
