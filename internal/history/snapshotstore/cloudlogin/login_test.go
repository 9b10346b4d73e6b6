package cloudlogin

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	clocktesting "k8s.io/utils/clock/testing"
)

func TestOnlyACloudsOwnHostsGetItsLogin(t *testing.T) {
	for host, want := range map[string]cloud{
		"123456789012.dkr.ecr.eu-west-1.amazonaws.com":          amazon{region: "eu-west-1"},
		"123456789012.dkr.ecr-fips.us-gov-west-1.amazonaws.com": amazon{region: "us-gov-west-1"},
		"123456789012.dkr.ecr.cn-north-1.amazonaws.com.cn":      amazon{region: "cn-north-1"},
		"123456789012.dkr-ecr.us-east-2.on.aws":                 amazon{region: "us-east-2"},
		"europe-west4-docker.pkg.dev":                           google{},
		"eu.gcr.io":                                             google{},
		"shop-a1b2.azurecr.io":                                  azure{host: "shop-a1b2.azurecr.io"},
	} {
		if ecr, ok := want.(amazon); ok {
			want = amazon{host: host, region: ecr.region}
		}
		assert.Equal(t, want, To(host).cloud, host)
		assert.Nil(t, To(host+".example.com"), host)
	}
	for _, host := range []string{
		"registry.example.com", "127.0.0.1:5000", "notgcr.io", "shop-azurecr.io", "docker-pkg.dev",
		"123456789012.dkr.ecr.s3.amazonaws.com", "123456789012.dkr.ecr.s3-us-west-2.amazonaws.com",
	} {
		assert.Nil(t, To(host), host)
	}
}

type issuer func(context.Context) (*token, error)

func (f issuer) issue(ctx context.Context) (*token, error) { return f(ctx) }

func credentialsOf(t *testing.T, login *Login) authn.AuthConfig {
	t.Helper()
	authenticator, err := login.Credentials(t.Context())
	require.NoError(t, err)
	credentials, err := authenticator.Authorization()
	require.NoError(t, err)
	return *credentials
}

func TestATokenIsReusedUntilShortlyBeforeItExpires(t *testing.T) {
	var (
		now     = clocktesting.NewFakeClock(time.Now())
		issued  int
		refusal error
	)
	login := &Login{host: "registry.example.com", clock: now, cloud: issuer(func(context.Context) (*token, error) {
		issued++
		return &token{authn.AuthConfig{Password: fmt.Sprint(issued)}, now.Now().Add(12 * time.Hour)}, refusal
	})}
	assert.Equal(t, "1", credentialsOf(t, login).Password)
	now.Step(11 * time.Hour)
	assert.Equal(t, "1", credentialsOf(t, login).Password)
	now.Step(59 * time.Minute)
	assert.Equal(t, "2", credentialsOf(t, login).Password)

	now.Step(12 * time.Hour)
	refusal = errors.New("the role is gone")
	_, err := login.Credentials(t.Context())
	assert.ErrorIs(t, err, refusal)
	assert.ErrorContains(t, err, "registry.example.com")
	refusal = nil
	assert.Equal(t, "4", credentialsOf(t, login).Password)
}

func TestASlowLoginOutlastsAnImpatientCaller(t *testing.T) {
	answer, interrupted := make(chan struct{}), make(chan error, 2)
	login := &Login{clock: clocktesting.NewFakeClock(time.Now()), cloud: issuer(func(ctx context.Context) (*token, error) {
		<-answer
		interrupted <- ctx.Err()
		return &token{authn.AuthConfig{Password: "slow"}, time.Now().Add(time.Hour)}, nil
	})}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := login.Credentials(ctx)
	require.ErrorIs(t, err, context.Canceled)
	close(answer)
	assert.NoError(t, <-interrupted)
	assert.Equal(t, "slow", credentialsOf(t, login).Password)
}
