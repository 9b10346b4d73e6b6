package cloudlogin

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// inPod replaces the machine's cloud settings, so that an SDK finds only the test's own server.
// It returns the file of a projected service account token.
func inPod(t *testing.T) string {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		switch prefix, _, _ := strings.Cut(name, "_"); prefix {
		case "AWS", "AZURE", "MSAL", "GOOGLE", "GCE":
			t.Setenv(name, "")
			require.NoError(t, os.Unsetenv(name))
		}
	}
	t.Setenv("HOME", t.TempDir())
	file := filepath.Join(t.TempDir(), "token")
	require.NoError(t, os.WriteFile(file, []byte("projected"), 0o600))
	return file
}

// everyHost returns a client whose requests all go to the handler, on loopback, whatever host they name.
func everyHost(t *testing.T, handler http.Handler) *http.Client {
	server := httptest.NewTLSServer(handler)
	t.Cleanup(server.Close)
	transport := server.Client().Transport.(*http.Transport)
	transport.TLSClientConfig.ServerName = "example.com"
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
	}
	return server.Client()
}

func TestECRIsAskedWithTheServiceAccountsRole(t *testing.T) {
	expires := time.Now().Add(12 * time.Hour).Truncate(time.Second)
	mux := http.NewServeMux()
	mux.HandleFunc("api.ecr.eu-west-1.amazonaws.com/", func(w http.ResponseWriter, r *http.Request) {
		assert.Regexp(t, `Credential=ASSUMED/\d+/eu-west-1/ecr/`, r.Header.Get("Authorization"))
		_, _ = fmt.Fprintf(w, `{"authorizationData":[{"authorizationToken":"QVdTOnBhc3M=","expiresAt":%d}]}`, expires.Unix())
	})
	mux.HandleFunc("sts.eu-west-1.amazonaws.com/", func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "projected", r.FormValue("WebIdentityToken"))
		_, _ = fmt.Fprintf(w, `<AssumeRoleWithWebIdentityResponse><AssumeRoleWithWebIdentityResult><Credentials>
			<AccessKeyId>ASSUMED</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken><Expiration>%s</Expiration>
			</Credentials></AssumeRoleWithWebIdentityResult></AssumeRoleWithWebIdentityResponse>`, expires.UTC().Format(time.RFC3339))
	})
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", inPod(t))
	t.Setenv("AWS_ROLE_ARN", "arn:aws:iam::123456789012:role/telark")
	t.Setenv("AWS_EC2_METADATA_DISABLED", "true")

	login := To("123456789012.dkr.ecr.eu-west-1.amazonaws.com")
	login.cloud = amazon{region: "eu-west-1", client: everyHost(t, mux)}
	assert.Equal(t, authn.AuthConfig{Auth: "QVdTOnBhc3M="}, credentialsOf(t, login))
	assert.WithinDuration(t, expires, login.current.Load().expires, 0)
}

func TestArtifactRegistryGetsTheMetadataServersToken(t *testing.T) {
	mux := http.NewServeMux()
	mux.HandleFunc("/computeMetadata/v1/instance/service-accounts/default/token", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprint(w, `{"access_token":"access","token_type":"Bearer","expires_in":600}`)
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	inPod(t)
	t.Setenv("GCE_METADATA_HOST", server.Listener.Addr().String())

	login := To("europe-west4-docker.pkg.dev")
	assert.Equal(t, authn.AuthConfig{Username: "oauth2accesstoken", Password: "access"}, credentialsOf(t, login))
	assert.WithinDuration(t, time.Now().Add(10*time.Minute), login.current.Load().expires, time.Minute)
}

func TestACRExchangesTheWorkloadIdentitysToken(t *testing.T) {
	const host, authority = "shop.azurecr.io", "https://login.example.com/tenant"
	mux := http.NewServeMux()
	mux.HandleFunc("/common/discovery/instance", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"tenant_discovery_endpoint":"%s/v2.0/.well-known/openid-configuration"}`, authority)
	})
	mux.HandleFunc("/tenant/v2.0/.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"token_endpoint":"%[1]s/token","authorization_endpoint":"%[1]s/authorize","issuer":"%[1]s/v2.0"}`, authority)
	})
	mux.HandleFunc("/tenant/token", func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "projected", r.FormValue("client_assertion"))
		assert.Contains(t, r.FormValue("scope"), "containerregistry.azure.net")
		_, _ = fmt.Fprint(w, `{"access_token":"access","token_type":"Bearer","expires_in":3600}`)
	})
	mux.HandleFunc(host+"/oauth2/exchange", func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, []string{host, "access"}, []string{r.FormValue("service"), r.FormValue("access_token")})
		_, _ = fmt.Fprint(w, `{"refresh_token":"refresh"}`)
	})
	t.Setenv("AZURE_FEDERATED_TOKEN_FILE", inPod(t))
	t.Setenv("AZURE_CLIENT_ID", "client")
	t.Setenv("AZURE_TENANT_ID", "tenant")
	t.Setenv("AZURE_AUTHORITY_HOST", "https://login.example.com/")

	login := To(host)
	login.cloud = azure{host: host, options: azcore.ClientOptions{Transport: everyHost(t, mux)}}
	assert.Equal(t, authn.AuthConfig{Username: acrUser, Password: "refresh"}, credentialsOf(t, login))
}
