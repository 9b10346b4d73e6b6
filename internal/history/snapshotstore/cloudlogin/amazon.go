package cloudlogin

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/google/go-containerregistry/pkg/authn"
)

// amazon uses the SDK's default credentials, which cover IAM roles for service accounts and EKS Pod Identity.
type amazon struct {
	host, region string
	// client replaces the SDK's own, if it is set.
	client config.HTTPClient
}

func (a amazon) issue(ctx context.Context) (*token, error) {
	options := []func(*config.LoadOptions) error{config.WithRegion(a.region), config.WithHTTPClient(a.client)}
	if strings.Contains(a.host, "ecr-fips.") {
		options = append(options, config.WithUseFIPSEndpoint(aws.FIPSEndpointStateEnabled))
	}
	if strings.HasSuffix(a.host, ".on.aws") {
		options = append(options, config.WithUseDualStackEndpoint(aws.DualStackEndpointStateEnabled))
	}
	settings, err := config.LoadDefaultConfig(ctx, options...)
	if err != nil {
		return nil, err
	}
	answer, err := ecr.NewFromConfig(settings).GetAuthorizationToken(ctx, &ecr.GetAuthorizationTokenInput{})
	if err != nil {
		return nil, err
	}
	if len(answer.AuthorizationData) == 0 {
		return nil, errors.New("ECR answered without a token")
	}
	data := answer.AuthorizationData[0]
	return &token{authn.AuthConfig{Auth: aws.ToString(data.AuthorizationToken)}, aws.ToTime(data.ExpiresAt)}, nil
}
