package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAChosenClusterIPComesBackUnlessItIsTaken(t *testing.T) {
	t.Parallel()
	// Kubernetes allocates the lowest addresses and node ports last, so no other test gets these.
	const kept, lost, healthPort = "10.96.0.11", "10.96.0.12", 30011
	a := newApp(t)
	service := func(name, address string, labels map[string]string) *corev1.Service {
		return &corev1.Service{
			ObjectMeta: metav1.ObjectMeta{Namespace: a.namespace, Name: name, Labels: labels},
			Spec:       corev1.ServiceSpec{ClusterIP: address, Ports: []corev1.ServicePort{{Port: 80}}},
		}
	}
	first, second := service("first", kept, map[string]string{"app": a.name}), service("second", lost, map[string]string{"app": a.name})
	first.Spec.Type, first.Spec.ExternalTrafficPolicy, first.Spec.HealthCheckNodePort = "LoadBalancer", "Local", healthPort
	require.NoError(t, admin.Create(t.Context(), first))
	require.NoError(t, admin.Create(t.Context(), second))
	install(t, a.name, a.namespace, "web")

	a.records(func() { a.do("delete service first second") })
	eventually(t, func(c *assert.CollectT) { assert.NoError(c, admin.Create(t.Context(), service("other", lost, nil))) })
	record := a.rollsBack(toFirst, v1alpha1.RollbackSuccess)

	for _, restored := range []*corev1.Service{first, second} {
		require.NoError(t, admin.Get(t.Context(), client.ObjectKeyFromObject(restored), restored))
	}
	assert.Equal(t, []any{kept, int32(healthPort)}, []any{first.Spec.ClusterIP, first.Spec.HealthCheckNodePort})
	assert.NotEqual(t, lost, second.Spec.ClusterIP)
	assert.Contains(t, toJSON(t, record.Results), "the one that was chosen for it is taken")
}
