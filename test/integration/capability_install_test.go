package integration

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// It runs alone, since other tests install that CRD.
func TestServiceMonitorsComeWithTheirCRD(t *testing.T) {
	const uninstall = "delete --ignore-not-found crd servicemonitors.monitoring.coreos.com"
	const getPorts = "get servicemonitor till -o jsonpath={.spec.endpoints}"
	h, monitored := nameCapability(t, "till"), exposing(restPort+`,{"type":"control","port":9464}`, "")
	h.do(uninstall)
	h.put(monitored)
	h.runs()

	installCRD(t, "monitoring.coreos.com", "v1", "ServiceMonitor", "servicemonitors")
	h.awaits(getPorts, `[{"path":"/metrics","port":"control"}]`)
	h.do(`patch servicemonitor till --type=json -p '[{"op":"add","path":"/spec/endpoints/0/scheme","value":"https"}]'`)
	h.awaits(getPorts, `[{"path":"/metrics","port":"control"}]`)
	h.put(exposing(restPort, ""))
	h.awaits(getPorts, "NotFound")

	h.do(uninstall)
	h.put(monitored)
	h.runs()
}

func TestTheCapabilityOperatorIsOffUntilAnUpgradeTurnsItOn(t *testing.T) {
	rendered, err := helm(t, "template telark telark")
	require.NoError(t, err)
	assert.NotContains(t, rendered, "name: telark-capabilities")
	assert.NotContains(t, rendered, "kind: CustomResourceDefinition")

	cluster, on := kubectl(t, home), "capabilities: {enabled: true}"
	install := func(values string) {
		require.NoError(t, box.Install(context.Background(), tempFile(t, strings.Replace(read(t, box.Values), on, values, 1))))
	}
	defer install(on)
	install("")
	cluster.refused("get deploy telark-capabilities", "NotFound")
	cluster.do("delete crd capabilities.naftiko.io capabilityclasses.naftiko.io") // So they were kept.

	install("capabilities: {enabled: true, engineImage: example.com/engine, clusterDomain: k8s.test, ingress: {className: edge, domain: example.com}}")
	cluster.awaits("get capclass -o jsonpath={.items[*].metadata.name}", "dev premium standard")
	h := nameCapability(t, "till")
	h.put(exposing(`{"type":"rest","port":8080,"tags":["public"]}`, ""))
	assert.Equal(t, "http://till."+h.namespace+".svc.k8s.test:8080", h.runs().Status.Endpoint)
	assert.Equal(t, "example.com/engine edge till."+h.namespace+".example.com", h.do("get deploy,ingress -o 'jsonpath={..image} {..ingressClassName} {..host}'"))
	h.do("delete cap till")
}
