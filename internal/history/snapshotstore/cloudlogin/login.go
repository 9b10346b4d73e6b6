// Package cloudlogin logs in to a cloud's registry with the pod's own identity, and renews the login.
package cloudlogin

import (
	"context"
	"fmt"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"golang.org/x/sync/singleflight"
	"k8s.io/utils/clock"
)

const (
	loginTimeout = 30 * time.Second
	// renewAhead leaves an operation time to finish with the token that it began with.
	renewAhead = 2 * time.Minute
)

// The patterns match whole hosts, so that no other registry is sent a cloud's token or causes a call to a cloud.
var (
	ecrHost    = regexp.MustCompile(`^\d{12}\.dkr[.-]ecr(?:-fips)?\.([a-z]{2}(?:-[a-z]+)+-\d+)\.(?:amazonaws\.com(?:\.cn)?|on\.aws)$`)
	googleHost = regexp.MustCompile(`^(?:[a-z0-9-]+-docker\.pkg\.dev|(?:[a-z]+\.)?gcr\.io)$`)
	acrHost    = regexp.MustCompile(`^[a-z0-9-]+\.azurecr\.(?:io|cn|us)$`)
)

type token struct {
	credentials authn.AuthConfig
	expires     time.Time
}

// A cloud issues tokens for one of its registries.
type cloud interface {
	issue(context.Context) (*token, error)
}

// Login has the credentials for one registry.
type Login struct {
	host    string
	cloud   cloud
	clock   clock.PassiveClock
	renewal singleflight.Group
	current atomic.Pointer[token]
}

// To returns the login to a registry, or nil if the host is not that of a cloud's registry. It makes no request.
func To(host string) *Login {
	login := &Login{host: host, clock: clock.RealClock{}}
	switch match := ecrHost.FindStringSubmatch(host); {
	case match != nil:
		login.cloud = amazon{host: host, region: match[1]}
	case googleHost.MatchString(host):
		login.cloud = google{}
	case acrHost.MatchString(host):
		login.cloud = azure{host: host}
	default:
		return nil
	}
	return login
}

// Credentials returns credentials that are still valid. A renewal outlasts ctx, so that a caller with little time
// finds it done at its next try.
func (l *Login) Credentials(ctx context.Context) (authn.Authenticator, error) {
	if current := l.current.Load(); current != nil && l.clock.Now().Add(renewAhead).Before(current.expires) {
		return authn.FromConfig(current.credentials), nil
	}
	var err error
	select {
	case <-ctx.Done():
		err = ctx.Err()
	case result := <-l.renewal.DoChan("", func() (any, error) { return nil, l.renew(context.WithoutCancel(ctx)) }):
		err = result.Err
	}
	if err != nil {
		return nil, fmt.Errorf("logging in to %s with the pod's cloud identity, since snapshots.oci.pullSecret is not set: %w", l.host, err)
	}
	return authn.FromConfig(l.current.Load().credentials), nil
}

func (l *Login) renew(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, loginTimeout)
	defer cancel()
	issued, err := l.cloud.issue(ctx)
	if err == nil {
		l.current.Store(issued)
	}
	return err
}
