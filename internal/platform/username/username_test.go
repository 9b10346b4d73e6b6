package username_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/platform/username"
)

func TestOnlyANamespaceAndANameAreAServiceAccount(t *testing.T) {
	assert.Equal(t, "system:serviceaccount:shop:ci.v2", username.Expand("shop/ci.v2"))
	for _, name := range []string{
		"", "dana", "shop/", "/ci", "a/b/c", "CORP/dana", "example.com/dana",
		"system:serviceaccount:shop:ci", "https://id.example.com#dana", "arn:aws:iam::1:user/dana",
	} {
		assert.Equal(t, name, username.Expand(name))
	}
}
