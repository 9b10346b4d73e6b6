package cloudlogin

import (
	"context"
	"errors"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azidentity"
	"github.com/Azure/azure-sdk-for-go/sdk/containers/azcontainerregistry"
	"github.com/google/go-containerregistry/pkg/authn"
)

const (
	acrScope = "https://containerregistry.azure.net/.default"
	// acrUser is the user name that goes with a refresh token.
	acrUser = "00000000-0000-0000-0000-000000000000"
	// acrLifetime is well below the three hours that a refresh token lasts.
	acrLifetime = time.Hour
)

// azure uses Microsoft Entra Workload ID only. The SDK's default chain would also try to run command-line tools.
type azure struct {
	host    string
	options azcore.ClientOptions
}

func (a azure) issue(ctx context.Context) (*token, error) {
	identity, err := azidentity.NewWorkloadIdentityCredential(&azidentity.WorkloadIdentityCredentialOptions{ClientOptions: a.options})
	if err != nil {
		return nil, err
	}
	access, err := identity.GetToken(ctx, policy.TokenRequestOptions{Scopes: []string{acrScope}})
	if err != nil {
		return nil, err
	}
	registry, err := azcontainerregistry.NewAuthenticationClient("https://"+a.host, &azcontainerregistry.AuthenticationClientOptions{ClientOptions: a.options})
	if err != nil {
		return nil, err
	}
	answer, err := registry.ExchangeAADAccessTokenForACRRefreshToken(ctx, azcontainerregistry.PostContentSchemaGrantTypeAccessToken, a.host,
		&azcontainerregistry.AuthenticationClientExchangeAADAccessTokenForACRRefreshTokenOptions{AccessToken: &access.Token})
	if err != nil {
		return nil, err
	}
	if answer.RefreshToken == nil {
		return nil, errors.New("ACR answered without a token")
	}
	return &token{authn.AuthConfig{Username: acrUser, Password: *answer.RefreshToken}, time.Now().Add(acrLifetime)}, nil
}
