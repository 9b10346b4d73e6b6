package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509/pkix"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/klog/v2"
)

// Options says where a server's certificate comes from.
type Options struct {
	// Secret names a Secret that something else, such as cert-manager, keeps a certificate in.
	Secret string
	// Lifetime is the lifetime of the CAs that Telark creates if Secret is empty.
	Lifetime time.Duration
}

// BindFlags adds the options to a set of flags.
func (o *Options) BindFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Secret, "certificate-secret", "", "A Secret with tls.crt, tls.key and ca.crt to serve with. By default Telark makes its own certificates.")
	flags.DurationVar(&o.Lifetime, "certificate-lifetime", 365*24*time.Hour, "How long each of Telark's own certificate authorities lasts. The next is made halfway.")
}

// Serving renews one replica's serving certificate, and keeps kube-apiserver's CA bundle for it up to date.
type Serving struct {
	Options
	Secrets            corev1client.SecretInterface
	Service, Namespace string
	// Publish updates the CA bundle that kube-apiserver trusts, unless that is already up to date.
	Publish func(ctx context.Context, bundle []byte) error

	current   atomic.Pointer[issued]
	listener  atomic.Pointer[dynamiccertificates.Listener]
	known     authorities
	formerCA  []byte
	currentCA []byte
}

type issued struct {
	Pair
	parsed tls.Certificate
}

var _ dynamiccertificates.CertKeyContentProvider = (*Serving)(nil)

// Start gets a certificate, and then keeps it current until ctx ends.
func (s *Serving) Start(ctx context.Context) error {
	const shortest = 10 * time.Second
	if s.Lifetime < shortest {
		return fmt.Errorf("the certificate lifetime must be at least %s", shortest)
	}
	logged := func(err error) {
		if err != nil && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Cannot keep the certificate current", "service", s.Service)
		}
	}
	// Helm creates the APIService and the webhook configuration after the Deployments.
	// So the first Publish may fail, and the loop below retries it.
	if err := s.refresh(ctx); s.current.Load() == nil {
		return err
	}
	go wait.UntilWithContext(ctx, func(ctx context.Context) { logged(s.refresh(ctx)) }, min(s.Lifetime/40, 10*time.Second))
	return nil
}

func (s *Serving) refresh(ctx context.Context) error {
	load := s.loadOwn
	if s.Secret != "" {
		load = s.loadSupplied
	}
	pair, bundle, err := load(ctx)
	if err != nil {
		return err
	}
	// If publishing failed, keep the current certificate. kube-apiserver may not trust the new one yet.
	if err = s.Publish(ctx, bundle); err != nil && s.current.Load() != nil {
		return err
	}
	if current := s.current.Load(); current != nil && bytes.Equal(current.Cert, pair.Cert) {
		return nil
	}
	parsed, parseErr := tls.X509KeyPair(pair.Cert, pair.Key)
	if parseErr != nil {
		return fmt.Errorf("reading the certificate of %s: %w", s.Service, parseErr)
	}
	s.current.Store(&issued{pair, parsed})
	if listener := s.listener.Load(); listener != nil {
		(*listener).Enqueue()
	}
	return err
}

func (s *Serving) loadOwn(ctx context.Context) (_ Pair, bundle []byte, err error) {
	now := time.Now()
	known, err := rotate(ctx, s.Secrets, s.Service+"-ca", s.known, now, s.Lifetime)
	if err != nil {
		return Pair{}, nil, err
	}
	s.known = known
	signer := known.signer(now, s.Lifetime)
	if current := s.current.Load(); current != nil && current.parsed.Leaf.CheckSignatureFrom(signer.leaf) == nil {
		return current.Pair, known.bundle(), nil
	}
	pair, err := signer.Issue(pkix.Name{CommonName: s.Service}, s.Name())
	return pair, known.bundle(), err
}

// loadSupplied reads the certificate from the user's Secret.
// It keeps the previous CA in the bundle, because another replica may still serve a certificate from that CA.
func (s *Serving) loadSupplied(ctx context.Context) (_ Pair, bundle []byte, err error) {
	secret, err := s.Secrets.Get(ctx, s.Secret, metav1.GetOptions{})
	if err != nil {
		return Pair{}, nil, fmt.Errorf("getting the certificate: %w", err)
	}
	authority := secret.Data[corev1.ServiceAccountRootCAKey]
	if len(authority) == 0 {
		return Pair{}, nil, fmt.Errorf("the Secret %s has no %s", s.Secret, corev1.ServiceAccountRootCAKey)
	}
	if !bytes.Equal(authority, s.currentCA) {
		s.formerCA, s.currentCA = s.currentCA, authority
	}
	return Pair{Cert: secret.Data[corev1.TLSCertKey], Key: secret.Data[corev1.TLSPrivateKeyKey]}, slices.Concat(s.formerCA, authority), nil
}

// Trusts reports whether the published CA bundle contains bundle, and so needs no update. It may also contain an older
// CA. Requiring equality would make replicas that started at different times overwrite each other's bundle.
func Trusts(published, bundle []byte) bool { return bytes.Contains(published, bundle) }

// Name is the host name that kube-apiserver expects.
func (s *Serving) Name() string { return s.Service + "." + s.Namespace + ".svc" }

// AddListener keeps only the last listener, because a generic API server registers only one.
func (s *Serving) AddListener(listener dynamiccertificates.Listener) { s.listener.Store(&listener) }

// CurrentCertKeyContent returns the certificate and its key, in PEM.
func (s *Serving) CurrentCertKeyContent() (cert, key []byte) {
	current := s.current.Load()
	return current.Cert, current.Key
}

// GetCertificate is for a tls.Config.
func (s *Serving) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	return &s.current.Load().parsed, nil
}
