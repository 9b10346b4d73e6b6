package snapshot

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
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

func (k Keys) cipher(id string) (cipher.AEAD, error) {
	if !k.Has(id) {
		return nil, fmt.Errorf("%w: there is none with the id %q", ErrKeyMissing, id)
	}
	if len(k[id]) < minKeyLength {
		return nil, fmt.Errorf("%w: the key %q has fewer than %d bytes", ErrKeyMissing, id, minKeyLength)
	}
	key, err := hkdf.Key(sha256.New, k[id], nil, "telark snapshot v1", 32)
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
