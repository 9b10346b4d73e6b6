package change

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestWhatChangesAlongWithAFieldDecidesNeitherClassNorSummary(t *testing.T) {
	const clusterIP = "spec: {type: ClusterIP, ports: [{port: 80}], internalTrafficPolicy: Cluster}"
	for _, c := range []struct {
		kind, before, after string
		class               v1alpha1.ChangeClass
		summary             string
	}{
		{"Service", clusterIP, "spec: {type: LoadBalancer, ports: [{port: 80, nodePort: 30000}], externalTrafficPolicy: Cluster, allocateLoadBalancerNodePorts: true}",
			v1alpha1.ClassConfig, "type changed from ClusterIP to LoadBalancer"},
		{"Service", clusterIP, "spec: {type: ExternalName, ports: [{port: 80}], externalName: example.com}", v1alpha1.ClassConfig, "type changed"},
		{"Service", "spec: {externalTrafficPolicy: Cluster}", "spec: {externalTrafficPolicy: Local}", v1alpha1.ClassResources, "externalTrafficPolicy changed"},
		{"Service", "spec: {type: ClusterIP}", "spec: {type: NodePort, selector: {a: b}}", v1alpha1.ClassResources, "selector"},
		{"Deployment", "spec: {strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1}}}", "spec: {strategy: {type: Recreate}}", v1alpha1.ClassResources, "strategy.type"},
		{"Deployment", pod("serviceAccount: a, serviceAccountName: a"), pod("serviceAccount: b, serviceAccountName: b"), v1alpha1.ClassDeployment, "serviceAccountName"},
		{"Deployment", pod("containers: [{name: a}]"), "metadata: {annotations: {kubernetes.io/change-cause: set env}}, " + pod("containers: [{name: a, env: [{name: A}]}]"),
			v1alpha1.ClassConfig, "env A"},
	} {
		for _, delta := range []Delta{updated(t, c.kind, c.before, c.after), updated(t, c.kind, c.after, c.before)} {
			assert.Equal(t, c.class, Classify([]Delta{delta}, 10, Transition{}).ChangeClass, c.after)
		}
		assert.Contains(t, Classify([]Delta{updated(t, c.kind, c.before, c.after)}, 10, Transition{}).Summary, c.summary)
	}
}
