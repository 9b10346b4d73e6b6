package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/rest"
)

// Clients retry a 503, but take a 403 as final.
func TestAStartingAPIServerTakesNobodyForAnonymous(t *testing.T) {
	caller, err := rest.HTTPClientFor(box.Config)
	require.NoError(t, err)
	plans := box.Config.Host + "/apis/telark.io/v1beta1/namespaces/" + home + "/protectionplans?limit=1"

	answers := sets.New[int]()
	for range 3 { // One start can be quicker than the requests.
		box.APIServer.Stop()
		started := make(chan error, 1)
		go func() { started <- box.APIServer.Start(t.Context()) }()
		for len(started) == 0 {
			if response, err := caller.Get(plans); assert.NoError(t, err) {
				answers.Insert(response.StatusCode)
				assert.NoError(t, response.Body.Close())
			}
		}
		require.NoError(t, <-started)
	}
	assert.Contains(t, answers, http.StatusServiceUnavailable)
	assert.Empty(t, answers.Delete(http.StatusServiceUnavailable, http.StatusOK))
}
