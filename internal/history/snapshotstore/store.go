// Package snapshotstore keeps snapshots, in Secrets or in an OCI registry.
package snapshotstore

import (
	"context"
	"errors"
)

var (
	// ErrNotFound means that the store has nothing at a path.
	ErrNotFound = errors.New("the store no longer has the snapshot")
	// ErrDeleteForbidden means that the store refuses deletions. It keeps everything, or has its own retention rules.
	ErrDeleteForbidden = errors.New("the store does not allow deleting")
)

// Store keeps blobs under keys of lower-case letters and digits. The content under a key never changes.
type Store interface {
	// Prefix, followed by a key, is the path that a status shows.
	Prefix() string
	// Put is idempotent.
	Put(ctx context.Context, key string, blob []byte) error
	Get(ctx context.Context, key string) ([]byte, error)
	// Delete succeeds if the key does not exist.
	Delete(ctx context.Context, key string) error
	Keys(ctx context.Context) ([]string, error)
}
