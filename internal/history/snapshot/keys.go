package snapshot

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	// currentEntry holds the id of the key that encrypts new snapshots.
	currentEntry = "current"
	minKeyLength = 32
)

// ErrKeyMissing means that a snapshot's Secrets cannot be decrypted. The rest of the snapshot can still be read.
var ErrKeyMissing = errors.New("the snapshot's key is missing")

// Keys is the data of the Secret that holds the keys, each under its id.
type Keys map[string][]byte

// NewKeys returns one random key. Its id is random too, so that it cannot be mistaken for a key that was lost.
func NewKeys() Keys {
	id := "key-" + strings.ToLower(rand.Text()[:8])
	return Keys{currentEntry: []byte(id), id: []byte(rand.Text() + rand.Text())}
}

// Has reports whether there is a key with the id.
func (k Keys) Has(id string) bool { return len(k[id]) > 0 }

func (k Keys) current() string { return strings.TrimSpace(string(k[currentEntry])) }

func (k Keys) check(id string) error {
	if !k.Has(id) {
		return fmt.Errorf("%w: there is none with the id %q", ErrKeyMissing, id)
	}
	if len(k[id]) < minKeyLength {
		return fmt.Errorf("%w: the key %q has fewer than %d bytes", ErrKeyMissing, id, minKeyLength)
	}
	return nil
}

func (k Keys) derive(id, purpose string) ([]byte, error) {
	if err := k.check(id); err != nil {
		return nil, err
	}
	return hkdf.Key(sha256.New, k[id], nil, purpose, 32)
}

// hash returns the content's HMAC under the current key.
func (k Keys) hash(content []byte) ([]byte, error) {
	key, err := k.derive(k.current(), "telark snapshot part v2")
	if err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(content)
	return mac.Sum(nil), nil
}

func (k Keys) block(id string) (cipher.Block, error) {
	key, err := k.derive(id, "telark snapshot v1")
	if err != nil {
		return nil, err
	}
	return aes.NewCipher(key)
}

func (k Keys) cipher(id string) (cipher.AEAD, error) {
	block, err := k.block(id)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// sealWithNonce encrypts with the current key. It puts the nonce first, where the cipher's Open expects it.
func (k Keys) sealWithNonce(nonce, plain, identity []byte) ([]byte, error) {
	block, err := k.block(k.current())
	if err != nil {
		return nil, err
	}
	aead, err := cipher.NewGCM(block)
	if err != nil {
		return nil, err
	}
	return aead.Seal(slices.Clone(nonce), nonce, plain, identity), nil
}
