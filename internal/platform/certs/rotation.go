package certs

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/retry"

	"github.com/telark/apiserver/internal/platform/conflict"
	"github.com/telark/apiserver/internal/platform/managed"
)

// An authority is one CA. The CAs overlap, so that no request fails during a rotation. The next CA is created halfway
// through the lifetime of the current one. It is trusted for a tenth of a lifetime before it signs, and stays trusted
// until it expires. Each replica works out these steps from its own clock.

type authority struct {
	Pair
	leaf *x509.Certificate
}

func (a authority) age(now time.Time) time.Duration { return now.Sub(a.leaf.NotBefore) - clockSkew }

// authorities are sorted oldest first.
type authorities []authority

func (all authorities) signer(now time.Time, lifetime time.Duration) authority {
	for _, a := range slices.Backward(all) {
		if a.age(now) >= lifetime/10 {
			return a
		}
	}
	return all[0]
}

func (all authorities) bundle() (bundle []byte) {
	for _, a := range all {
		bundle = append(bundle, a.Cert...)
	}
	return bundle
}

// due drops the expired authorities, and adds a new one if it is time to. It reports whether the list changed.
func (all authorities) due(name string, now time.Time, lifetime time.Duration) (authorities, bool, error) {
	valid := slices.DeleteFunc(slices.Clone(all), func(a authority) bool { return !now.Before(a.leaf.NotAfter) })
	if n := len(valid); n > 0 && valid[n-1].age(now) < min(lifetime/2, valid[n-1].leaf.NotAfter.Sub(now)) {
		return valid, n != len(all), nil
	}
	next, err := NewAuthority(name, now, lifetime)
	return append(valid, parse(map[string][]byte{"0.crt": next.Cert, "0.key": next.Key})...), true, err
}

func parse(data map[string][]byte) (all authorities) {
	for i := 0; ; i++ {
		pair := Pair{Cert: data[fmt.Sprint(i, ".crt")], Key: data[fmt.Sprint(i, ".key")]}
		parsed, err := tls.X509KeyPair(pair.Cert, pair.Key)
		if err != nil {
			return all
		}
		all = append(all, authority{pair, parsed.Leaf})
	}
}

// rotate updates and returns the authorities that the replicas share in a Secret.
// If the Secret has been deleted, rotate recreates it from known.
func rotate(ctx context.Context, secrets corev1client.SecretInterface, name string, known authorities, now time.Time, lifetime time.Duration) (all authorities, err error) {
	err = retry.OnError(retry.DefaultRetry, conflict.LostRace, func() error {
		secret, err := secrets.Get(ctx, name, metav1.GetOptions{})
		missing := apierrors.IsNotFound(err)
		switch {
		case missing:
			all, secret = known, &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: managed.Labels(nil)}}
		case err != nil:
			return err
		default:
			all = parse(secret.Data)
		}
		var changed bool
		if all, changed, err = all.due(name, now, lifetime); err != nil || !changed && !missing {
			return err
		}
		secret.Data = map[string][]byte{}
		for i, a := range all {
			secret.Data[fmt.Sprint(i, ".crt")], secret.Data[fmt.Sprint(i, ".key")] = a.Cert, a.Key
		}
		if missing {
			_, err = secrets.Create(ctx, secret, metav1.CreateOptions{})
		} else {
			_, err = secrets.Update(ctx, secret, metav1.UpdateOptions{})
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("keeping the certificate authorities in the Secret %s: %w", name, err)
	}
	return all, nil
}
