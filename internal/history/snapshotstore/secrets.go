package snapshotstore

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/platform/managed"
)

const (
	keyLabel        = "telark.io/snapshot"
	partsAnnotation = "telark.io/parts"
	blobEntry       = "snapshot"
	// partBytes is below the 1 MiB that a Secret may hold.
	partBytes = 900 << 10
)

// Secrets keeps each blob in one or more Secrets. It needs no volume, and works with several replicas.
type Secrets struct {
	// Client must not be cached.
	Client    client.Client
	Namespace string
}

var _ Store = Secrets{}

func (Secrets) Prefix() string { return "secret://" }

func partName(key string, part int) string { return fmt.Sprintf("telark-snapshot-%s-%d", key, part) }

func (s Secrets) Put(ctx context.Context, key string, blob []byte) error {
	parts := slices.Collect(slices.Chunk(blob, partBytes))
	// Write the first part last, so that a reader finds either all parts or none.
	for i, part := range slices.Backward(parts) {
		err := s.Client.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: s.Namespace, Name: partName(key, i),
				Labels:      managed.Labels(map[string]string{keyLabel: key}),
				Annotations: map[string]string{partsAnnotation: strconv.Itoa(len(parts))},
			},
			Type: "telark.io/snapshot",
			Data: map[string][]byte{blobEntry: part},
		})
		if client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return nil
}

func (s Secrets) Get(ctx context.Context, key string) ([]byte, error) {
	var blob []byte
	for i, parts := 0, 1; i < parts; i++ {
		var secret corev1.Secret
		err := s.Client.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: partName(key, i)}, &secret)
		switch {
		case apierrors.IsNotFound(err) && i == 0:
			return nil, ErrNotFound
		case apierrors.IsNotFound(err):
			return blob, nil // A part is missing. The digest check will report the snapshot as corrupt.
		case err != nil:
			return nil, err
		}
		blob = append(blob, secret.Data[blobEntry]...)
		parts, _ = strconv.Atoi(secret.Annotations[partsAnnotation])
	}
	return blob, nil
}

// Delete deletes the parts by name, because a list would make kube-apiserver read every snapshot.
// It lists by label only if the first part is missing, which can happen after a crash.
func (s Secrets) Delete(ctx context.Context, key string) error {
	for i := 0; ; i++ {
		err := s.Client.Delete(ctx, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.Namespace, Name: partName(key, i)}})
		if apierrors.IsNotFound(err) && i == 0 {
			return s.deleteRemains(ctx, key)
		}
		if err != nil {
			return client.IgnoreNotFound(err)
		}
	}
}

func (s Secrets) deleteRemains(ctx context.Context, key string) error {
	parts, err := s.list(ctx, client.MatchingLabels{keyLabel: key})
	for i := 0; err == nil && i < len(parts); i++ {
		err = client.IgnoreNotFound(s.Client.Delete(ctx, &corev1.Secret{ObjectMeta: parts[i].ObjectMeta}))
	}
	return err
}

func (s Secrets) Keys(ctx context.Context) ([]string, error) {
	parts, err := s.list(ctx, client.HasLabels{keyLabel})
	var keys []string
	for _, part := range parts {
		keys = append(keys, part.Labels[keyLabel])
	}
	slices.Sort(keys)
	return slices.Compact(keys), err
}

func (s Secrets) list(ctx context.Context, selector client.ListOption) ([]metav1.PartialObjectMetadata, error) {
	list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	err := s.Client.List(ctx, list, client.InNamespace(s.Namespace), selector)
	return list.Items, err
}
