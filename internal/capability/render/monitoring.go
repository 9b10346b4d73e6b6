package render

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// ServiceMonitorKind belongs to the Prometheus operator. Its CRD need not be installed.
var ServiceMonitorKind = schema.GroupVersionKind{Group: "monitoring.coreos.com", Version: "v1", Kind: "ServiceMonitor"}

const metricsPath = "/metrics"

func (in Input) scrapeAnnotations() map[string]string {
	for _, port := range in.Spec.Ports {
		if port.Control {
			return map[string]string{"prometheus.io/scrape": "true", "prometheus.io/port": fmt.Sprint(port.Number), "prometheus.io/path": metricsPath}
		}
	}
	return map[string]string{}
}

// serviceMonitor is unstructured, because the version of the installed CRD is unknown.
// A Go type would hide edits to the fields that it lacks.
func (in Input) serviceMonitor() *unstructured.Unstructured {
	var endpoints []any
	for _, port := range in.Spec.Ports {
		if port.Control {
			endpoints = append(endpoints, map[string]any{"port": port.Name, "path": metricsPath})
		}
	}
	if endpoints == nil {
		return nil
	}
	meta, monitor := in.meta(), &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{
		"selector":  map[string]any{"matchLabels": map[string]any{v1alpha3.CapabilityLabel: in.Capability.Name}},
		"endpoints": endpoints,
	}}}
	monitor.SetGroupVersionKind(ServiceMonitorKind)
	monitor.SetNamespace(meta.Namespace)
	monitor.SetName(meta.Name)
	monitor.SetLabels(meta.Labels)
	monitor.SetOwnerReferences(meta.OwnerReferences)
	return monitor
}
