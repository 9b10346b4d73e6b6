package snapshotstore

import (
	"cmp"
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/platform/managed"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const generatedKeys = "telark-snapshot-keys"

// keys returns the encryption keys, or none if their Secret is missing.
func (a *Archive) keys(ctx context.Context) (snapshot.Keys, error) {
	var secret corev1.Secret
	err := a.client.Get(ctx, client.ObjectKey{Namespace: a.namespace, Name: cmp.Or(a.keySecret, generatedKeys)}, &secret)
	return secret.Data, client.IgnoreNotFound(err)
}

// EnsureKeys returns the encryption keys. It generates one if none exists and the user has not configured a Secret.
// A generated key has a new id, so CheckKeys still reports a key that was lost.
func (a *Archive) EnsureKeys(ctx context.Context) (snapshot.Keys, error) {
	if keys, err := a.keys(ctx); err != nil || keys != nil || a.keySecret != "" {
		return keys, err
	}
	secret := &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: generatedKeys, Labels: managed.Labels(nil)},
		Data:       snapshot.NewKeys(),
	}
	if err := a.client.Create(ctx, secret); client.IgnoreAlreadyExists(err) != nil {
		return nil, err
	}
	return a.keys(ctx)
}

// CheckKeys returns snapshot.ErrKeyMissing if one of the snapshots needs a key that is not there.
func (a *Archive) CheckKeys(ctx context.Context, refs []v1alpha1.SnapshotRef) (err error) {
	var keys snapshot.Keys
	for _, ref := range refs {
		if ref.KeyID != "" && keys == nil {
			if keys, err = a.keys(ctx); err != nil {
				return err
			}
		}
		if ref.KeyID != "" && !keys.Has(ref.KeyID) {
			return fmt.Errorf("%w: the Secrets in %s need %q in the Secret %s", snapshot.ErrKeyMissing, ref.ID, ref.KeyID, cmp.Or(a.keySecret, generatedKeys))
		}
	}
	return nil
}
