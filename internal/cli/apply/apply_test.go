package apply

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

func object(t *testing.T, kind, body string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte(kind+"\n"+body), &obj.Object))
	obj.SetName("a")
	return obj
}

func TestOnlyARealChangeIsAChange(t *testing.T) {
	const (
		policy     = "apiVersion: networking.k8s.io/v1\nkind: NetworkPolicy"
		deployment = "apiVersion: apps/v1\nkind: Deployment"
		secret     = "apiVersion: v1\nkind: Secret"
		quota      = "apiVersion: v1\nkind: ResourceQuota"
		service    = "apiVersion: v1\nkind: Service"
		custom     = "apiVersion: example.com/v1\nkind: Gadget"
		port80     = "spec: {ingress: [{ports: [{port: 80}]}]}"
	)
	var schema spec.Schema
	require.NoError(t, json.Unmarshal([]byte(`{"properties": {"parts": {"items": {"properties": {"weight": {"default": 5}, "note": {"nullable": true}}}}}}`), &schema))
	for name, c := range map[string]struct {
		kind, lastApplied, live, manifest string
		changes                           bool
	}{
		"a default in an atomic list":       {policy, port80, "spec: {ingress: [{ports: [{port: 80, protocol: TCP}]}]}", port80, false},
		"another's edit in an atomic list":  {policy, port80, "spec: {ingress: [{ports: [{port: 80, protocol: UDP}]}]}", port80, true},
		"a field that another set":          {deployment, "spec: {}", "spec: {replicas: 5}", "spec: {}", false},
		"a field that is dropped":           {deployment, "spec: {replicas: 5}", "spec: {replicas: 5}", "spec: {}", true},
		"a default that is dropped":         {deployment, "spec: {replicas: 1}", "spec: {replicas: 1}", "spec: {}", false},
		"a null over another's field":       {deployment, "spec: {}", "spec: {replicas: 5}", "spec: {replicas: null}", true},
		"another's annotation":              {secret, "metadata: {annotations: {}}", "metadata: {annotations: {a: b}}", "", false},
		"a forged stamp":                    {deployment, "", "", "metadata: {annotations: {telark.io/last-modified-by: me}}", false},
		"stringData":                        {secret, "", "data: {k: b25l}", "stringData: {k: one}", false},
		"other stringData":                  {secret, "", "data: {k: b25l}", "stringData: {k: two}", true},
		"a quantity in other words":         {quota, "", "spec: {hard: {cpu: 500m}}", "spec: {hard: {cpu: 0.5}}", false},
		"an empty clusterIP":                {service, "", "spec: {clusterIP: 10.0.0.1}", `spec: {clusterIP: ""}`, false},
		"a list item that is removed":       {service, "spec: {ports: [{port: 1}, {port: 2}]}", "spec: {ports: [{port: 1}, {port: 2}]}", "spec: {ports: [{port: 1}]}", true},
		"a field newer than the Go type":    {deployment, "", "spec: {future: 1}", "spec: {future: 2}", true},
		"dropping such a field":             {deployment, "spec: {future: 1}", "spec: {future: 1}", "spec: {}", true},
		"a custom default in a list":        {custom, "parts: [{}]", "parts: [{weight: 5}]", "parts: [{}]", false},
		"a custom field dropped in a list":  {custom, "parts: [{weight: 6}]", "parts: [{weight: 6}]", "parts: [{}]", true},
		"an empty map in a custom metadata": {custom, "", "", "metadata: {labels: {}}", false},
	} {
		live := object(t, c.kind, c.live)
		lastApplied, err := object(t, c.kind, c.lastApplied).MarshalJSON()
		require.NoError(t, err)
		require.NoError(t, unstructured.SetNestedField(live.Object, string(lastApplied), "metadata", "annotations", corev1.LastAppliedConfigAnnotation))
		result, err := Manifest(object(t, c.kind, c.manifest), live, &schema)
		require.NoError(t, err, name)
		assert.Equal(t, c.changes, result.Changes(), name)
	}
}

func TestAManifestThatTheServerCouldNotDecodeIsAnError(t *testing.T) {
	_, err := Manifest(object(t, "apiVersion: apps/v1\nkind: Deployment", "spec: {replicas: two}"), nil, nil)
	assert.ErrorContains(t, err, "spec.replicas")
}
