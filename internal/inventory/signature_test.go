package inventory

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAnObjectAsSentHasTheSignatureOfTheObjectAsStored(t *testing.T) {
	for _, c := range []struct{ kind, sent, stored string }{
		{"StatefulSet", `spec: {volumeClaimTemplates: [{apiVersion: v1, kind: PersistentVolumeClaim}]}`, `spec: {volumeClaimTemplates: [{}]}`},
		{Role, `rules: []`, `rules: null`},
		{Job, `metadata: {namespace: a, generateName: run-}`, `metadata: {namespace: a, generateName: run-, name: run-x2k9p}`},
		{Claim, `spec: {dataSource: {name: a}}`, `spec: {dataSource: {name: a}, dataSourceRef: {name: a}}`},
		{Service, `spec: {type: NodePort, ports: [{port: 80}]}`, `spec: {type: NodePort, ports: [{port: 80, nodePort: 30000}], clusterIP: 10.0.0.1}`},
		{Service, `spec: {type: ClusterIP, externalTrafficPolicy: Local, allocateLoadBalancerNodePorts: true, loadBalancerClass: a}`, `spec: {type: ClusterIP}`},
		{Service, `spec: {type: ExternalName, internalTrafficPolicy: Cluster, ipFamilyPolicy: PreferDualStack}`, `spec: {type: ExternalName}`},
		{Service, `spec: {}`, `spec: {clusterIP: None}`},
		{HorizontalAutoscaler, `spec: {behavior: {scaleUp: {tolerance: 50m}}}`, `spec: {behavior: {scaleUp: {}}}`},
		{"HTTPRoute", `apiVersion: gateway.networking.k8s.io/v1beta1`, `apiVersion: gateway.networking.k8s.io/v1`},
	} {
		sent, stored := parsed(t, "{kind: "+c.kind+", "+c.sent+"}"), parsed(t, "{kind: "+c.kind+", "+c.stored+"}")
		assert.Equal(t, sent.Signature, stored.Signature, c.sent)
	}
	local, cluster := parsed(t, `{kind: Service, spec: {type: NodePort, externalTrafficPolicy: Local}}`), parsed(t, `{kind: Service, spec: {type: NodePort}}`)
	assert.NotEqual(t, local.Signature, cluster.Signature)
}

func TestOnlyTheRoutesOfGatewayAPIAreNotCustom(t *testing.T) {
	route := KindFor(schema.GroupVersionKind{Group: gatewayGroup, Version: "v1alpha2", Kind: "TCPRoute"})
	assert.Equal(t, []any{false, "v1alpha2", "tcproutes"}, []any{route.Custom, route.Version, route.Resource})
	assert.Equal(t, route, KindAt(route.CustomAPIVersion(), route.Name))
	assert.True(t, KindFor(schema.GroupVersionKind{Group: gatewayGroup, Version: "v1", Kind: "Gateway"}).Custom)
	assert.True(t, IsCustom(gatewayGroup))
	assert.Equal(t, "HTTPRoute.policy.linkerd.io", KindFor(schema.GroupVersionKind{Group: "policy.linkerd.io", Version: "v1", Kind: "HTTPRoute"}).Name)
}
