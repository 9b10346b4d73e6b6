package snapshotstore

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/history/snapshotstore/cloudlogin"
)

// ociAccess reads a registry's credentials and CA from Secrets. Either name may be empty.
type ociAccess struct {
	reader                          client.Reader
	registry                        name.Registry
	namespace, pullSecret, caSecret string
	// cloud is used without a pullSecret. It is nil unless the registry is a cloud's.
	cloud *cloudlogin.Login
}

func (a ociAccess) options(ctx context.Context) ([]remote.Option, error) {
	var options []remote.Option
	if a.pullSecret != "" || a.cloud != nil {
		credentials, err := a.credentials(ctx)
		if err != nil {
			return nil, err
		}
		options = append(options, remote.WithAuth(credentials))
	}
	if a.caSecret != "" {
		transport, err := a.transport(ctx)
		if err != nil {
			return nil, err
		}
		options = append(options, remote.WithTransport(transport))
	}
	return options, nil
}

func (a ociAccess) entry(ctx context.Context, secretName, key string) ([]byte, error) {
	var secret corev1.Secret
	if err := a.reader.Get(ctx, client.ObjectKey{Namespace: a.namespace, Name: secretName}, &secret); err != nil {
		return nil, fmt.Errorf("reading the registry's Secret: %w", err)
	}
	return secret.Data[key], nil
}

func (a ociAccess) credentials(ctx context.Context) (authn.Authenticator, error) {
	if a.pullSecret == "" {
		return a.cloud.Credentials(ctx)
	}
	content, err := a.entry(ctx, a.pullSecret, corev1.DockerConfigJsonKey)
	if err != nil {
		return nil, err
	}
	var config struct{ Auths map[string]authn.AuthConfig }
	if json.Unmarshal(content, &config) != nil { // The decoder's error could quote a password.
		return nil, fmt.Errorf("the Secret %s has no valid %s", a.pullSecret, corev1.DockerConfigJsonKey)
	}
	for server, credentials := range config.Auths {
		host, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(server, "https://"), "http://"), "/")
		if registry, err := name.NewRegistry(host); err == nil && registry.Name() == a.registry.Name() {
			return authn.FromConfig(credentials), nil
		}
	}
	return nil, fmt.Errorf("the Secret %s has no credentials for %s", a.pullSecret, a.registry)
}

func (a ociAccess) transport(ctx context.Context) (http.RoundTripper, error) {
	bundle, err := a.entry(ctx, a.caSecret, corev1.ServiceAccountRootCAKey)
	if err != nil {
		return nil, err
	}
	// Keep the system's root CAs, because a registry may redirect to public storage.
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(bundle) {
		return nil, fmt.Errorf("the Secret %s has no certificate in %s", a.caSecret, corev1.ServiceAccountRootCAKey)
	}
	transport := remote.DefaultTransport.(*http.Transport).Clone()
	transport.TLSClientConfig = &tls.Config{RootCAs: roots, MinVersion: tls.VersionTLS12}
	transport.DisableKeepAlives = true // The transport is used for only one operation.
	return transport, nil
}
