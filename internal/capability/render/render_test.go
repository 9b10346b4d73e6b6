package render

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/capability/ikanos"
	"github.com/telark/apiserver/internal/capability/tier"
	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

func rendered(t *testing.T, text, class string) Children {
	spec, err := ikanos.Parse([]byte(text), nil)
	require.NoError(t, err)
	children, err := Input{
		Platform:   Platform{IngressDomain: "example.com"},
		Capability: &v1alpha3.Capability{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "till"}},
		Text:       []byte(text), Spec: spec, Class: tier.Resolve(class, nil),
	}.Render()
	require.NoError(t, err)
	return children
}

func TestEachFileIsMountedOnceFromItsSource(t *testing.T) {
	pod := rendered(t, `
capability: {exposes: [{port: 8080}], consumes: [{import: a, from: apis/a.yaml}]}
binds: [{location: "file:///./keys/a"}, {location: "file:///./keys/a"}, {location: "file:///./keys/b"}, {location: "file:///./x/tls/a"}]`, "").Deployment.Spec.Template.Spec
	sources := map[string]string{}
	for _, volume := range pod.Volumes {
		if volume.Secret != nil {
			sources[volume.Name] = "Secret " + volume.Secret.SecretName
		} else {
			sources[volume.Name] = "ConfigMap " + volume.ConfigMap.Name
		}
	}
	var mounts []string
	for _, mount := range pod.Containers[0].VolumeMounts {
		mounts = append(mounts, mount.MountPath+" "+sources[mount.Name]+" "+mount.SubPath)
	}
	assert.Equal(t, []string{
		"/data/capability.yaml ConfigMap till-engine capability.yaml",
		"/data/resilience.yaml ConfigMap till-engine resilience.yaml",
		"/data/apis/a.yaml ConfigMap till-imports a.yaml",
		"/app/keys/a Secret till-bind-keys a",
		"/app/keys/b Secret till-bind-keys b",
		"/app/x/tls/a Secret till-bind-tls a",
	}, mounts)
	assert.Len(t, pod.Volumes, 4)
	assert.False(t, *pod.AutomountServiceAccountToken)
}

func TestTheEngineIsToldWhereItsSpecIsMounted(t *testing.T) {
	engine := rendered(t, `capability: {exposes: [{port: 8080}]}`, "").Deployment.Spec.Template.Spec.Containers[0]
	assert.Empty(t, engine.Command, "the image's entrypoint starts Java")
	assert.Equal(t, []string{"serve", "/data/capability.yaml"}, engine.Args)
	assert.Equal(t, engine.Args[1], engine.VolumeMounts[0].MountPath)
}

func TestOnlyPublicPortsAreRoutedAndOnlyControlPortsScraped(t *testing.T) {
	plain := rendered(t, `capability: {exposes: [{type: rest, port: 8080}]}`, "")
	assert.Nil(t, plain.Ingress)
	assert.Nil(t, plain.ServiceMonitor)
	assert.NotContains(t, plain.Deployment.Spec.Template.Annotations, "prometheus.io/scrape")

	full := rendered(t, `capability: {exposes: [{type: control, port: 1}, {type: rest, port: 2, tags: [public]}, {type: mcp, port: 3, tags: [a, public]}]}`, "")
	routes := map[string]string{}
	for _, rule := range full.Ingress.Spec.Rules {
		routes[rule.Host] = rule.HTTP.Paths[0].Backend.Service.Port.Name
	}
	assert.Equal(t, map[string]string{"till.shop.example.com": "rest", "mcp.till.shop.example.com": "mcp"}, routes)
	assert.NotNil(t, full.ServiceMonitor)
	assert.Subset(t, full.Deployment.Spec.Template.Annotations, map[string]string{"prometheus.io/scrape": "true", "prometheus.io/port": "1"})
}

func TestEachConsumedNamespaceGetsItsTiersResilience(t *testing.T) {
	const text = `capability: {exposes: [{port: 1}], consumes: [{namespace: stock}, {namespace: "a: b"}]}`
	const dev = `{
  circuitBreaker: {failureRateThreshold: 80, slidingWindowSize: 5, waitDurationInOpenState: 60s, permittedNumberOfCallsInHalfOpenState: 2},
  retry: {maxAttempts: 2, waitDuration: 1s}, bulkhead: {maxConcurrentCalls: 5, maxWaitDuration: 500ms},
  rateLimiter: {limitForPeriod: 20, limitRefreshPeriod: 1s}}`
	children := rendered(t, text, "dev")
	assert.YAMLEq(t, `{stock: `+dev+`, "a: b": `+dev+`}`, children.ConfigMap.Data["resilience.yaml"])
	assert.NotEqual(t, children.Deployment.Spec.Template.Annotations, rendered(t, text, "premium").Deployment.Spec.Template.Annotations)
}

func TestASpecInUTF16IsCopiedAsItIs(t *testing.T) {
	text := []byte{0xff, 0xfe}
	for _, c := range []byte(`capability: {exposes: [{port: 1}]}`) {
		text = append(text, c, 0)
	}
	assert.Equal(t, text, rendered(t, string(text), "").ConfigMap.BinaryData["capability.yaml"])
}
