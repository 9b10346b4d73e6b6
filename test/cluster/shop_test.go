//go:build cluster

package cluster

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const shop = "shop"

// openShop deploys the application to freeze, gives alice and bob their roles, and waits until Telark has found it.
func (c *cluster) openShop(t *testing.T) {
	c.run(t, "kubectl wait apiservice/v1beta1.telark.io --for=condition=Available --timeout="+patience.String())
	c.run(t, "kubectl apply -f test/cluster/testdata/shop.yaml -f artifacts/examples/people.yaml")
	c.awaitsPods(t, shop)
	c.awaitsRecorded(t, "shop:v1")
}

// frontendAnswer calls the frontend through its Service. Each release answers with its version.
func (c *cluster) frontendAnswer(t require.TestingT) (string, error) {
	var service corev1.Service
	require.NoError(t, c.admin.Get(c.ctx, client.ObjectKey{Namespace: shop, Name: "frontend"}, &service))
	direct := http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 10 * time.Second}
	response, err := direct.Get("http://" + service.Spec.ClusterIP)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

// awaitsServing waits until a customer gets the answer of the given image.
func (c *cluster) awaitsServing(t *testing.T, image string) {
	t.Helper()
	eventually(t, func(collect *assert.CollectT) {
		answer, err := c.frontendAnswer(collect)
		require.NoError(collect, err)
		assert.Equal(collect, strings.TrimPrefix(image, "shop:"), answer)
	})
}

func (c *cluster) awaitsApplication(t *testing.T, check func(*assert.CollectT, v1alpha1.ApplicationStatus)) v1alpha1.ApplicationStatus {
	t.Helper()
	var app *v1beta1.Application
	eventually(t, func(collect *assert.CollectT) {
		app = &v1beta1.Application{}
		require.NoError(collect, c.admin.Get(c.ctx, client.ObjectKey{Namespace: home, Name: "frontend"}, app))
		check(collect, app.Status)
	})
	return app.Status
}

// awaitsRecorded waits until Telark knows that the frontend is healthy with an image, and has stored its snapshots.
func (c *cluster) awaitsRecorded(t *testing.T, image string) v1alpha1.ApplicationStatus {
	t.Helper()
	return c.awaitsApplication(t, func(collect *assert.CollectT, status v1alpha1.ApplicationStatus) {
		assert.Equal(collect, []string{image}, status.Images)
		assert.Equal(collect, v1alpha1.HealthHealthy, status.Health.Status)
		assert.NotEmpty(collect, status.Snapshots)
		assert.Zero(collect, status.History.PendingSnapshot)
	})
}

func (c *cluster) frontendImage(t *testing.T) string {
	return c.run(t, "kubectl get deploy/frontend -n shop -o jsonpath={..image}")
}

func releaseOf(image string) string {
	return "kubectl set image deploy/frontend frontend=" + image + " -n shop --as alice"
}
