package cloudlogin

import (
	"context"

	"github.com/google/go-containerregistry/pkg/authn"
	googleauth "golang.org/x/oauth2/google"
)

// google uses Application Default Credentials, which cover Workload Identity Federation for GKE.
type google struct{}

func (google) issue(ctx context.Context) (*token, error) {
	source, err := googleauth.DefaultTokenSource(ctx, "https://www.googleapis.com/auth/cloud-platform")
	if err != nil {
		return nil, err
	}
	access, err := source.Token()
	if err != nil {
		return nil, err
	}
	return &token{authn.AuthConfig{Username: "oauth2accesstoken", Password: access.AccessToken}, access.Expiry}, nil
}
