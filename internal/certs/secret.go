package certs

import (
	"context"
	"crypto/rand"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
)

// SharedAuthority returns the authority in the named Secret, which the first replica to ask creates.
func SharedAuthority(ctx context.Context, secrets corev1client.SecretInterface, name string) (Pair, error) {
	fresh, err := NewAuthority(name, time.Now())
	if err != nil {
		return Pair{}, err
	}
	data, err := shared(ctx, secrets, name, map[string][]byte{corev1.TLSCertKey: fresh.Cert, corev1.TLSPrivateKeyKey: fresh.Key})
	return Pair{Cert: data[corev1.TLSCertKey], Key: data[corev1.TLSPrivateKeyKey]}, err
}

// SharedKey returns the random key in the named Secret, which the first replica to ask creates.
func SharedKey(ctx context.Context, secrets corev1client.SecretInterface, name string) ([]byte, error) {
	data, err := shared(ctx, secrets, name, map[string][]byte{"key": []byte(rand.Text())})
	if err == nil && len(data["key"]) == 0 {
		return nil, fmt.Errorf("the Secret %s has no entry named key", name)
	}
	return data["key"], err
}

func shared(ctx context.Context, secrets corev1client.SecretInterface, name string, fresh map[string][]byte) (map[string][]byte, error) {
	secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		secret, err = secrets.Create(ctx, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"app.kubernetes.io/managed-by": "telark"}},
			Data:       fresh,
		}, metav1.CreateOptions{})
	}
	if apierrors.IsAlreadyExists(err) {
		secret, err = secrets.Get(ctx, name, metav1.GetOptions{})
	}
	if err != nil {
		return nil, fmt.Errorf("getting the Secret %s: %w", name, err)
	}
	return secret.Data, nil
}
