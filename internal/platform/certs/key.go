package certs

import (
	"context"
	"crypto/rand"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/telark/apiserver/internal/platform/managed"
)

// SharedKey returns the random key in the named Secret. The first replica that calls it creates the Secret.
func SharedKey(ctx context.Context, secrets corev1client.SecretInterface, name string) ([]byte, error) {
	const entry = "key"
	secret, err := secrets.Create(ctx, &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: managed.Labels(nil)},
		Data:       map[string][]byte{entry: []byte(rand.Text())},
	}, metav1.CreateOptions{})
	if apierrors.IsAlreadyExists(err) {
		secret, err = secrets.Get(ctx, name, metav1.GetOptions{})
	}
	if err != nil {
		return nil, fmt.Errorf("getting the Secret %s: %w", name, err)
	}
	if len(secret.Data[entry]) == 0 {
		return nil, fmt.Errorf("the Secret %s has no entry named %s", name, entry)
	}
	return secret.Data[entry], nil
}
