package inventory

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

func TestWritersKeepTheirFieldsThroughASnapshot(t *testing.T) {
	const fields = `{"f:spec":{"f:ports":{"k:{\"port\":80,\"protocol\":\"TCP\"}":{"f:nodePort":{}}}}}`
	kind, _ := KindNamed(Service)
	service := &corev1.Service{}
	bare, err := Parser{}.Parse(kind, service)
	require.NoError(t, err)
	service.ManagedFields = []metav1.ManagedFieldsEntry{
		{Manager: "helm", Operation: metav1.ManagedFieldsOperationApply, FieldsV1: metav1.NewFieldsV1(fields)},
		{Manager: "balancer", Subresource: "status", FieldsV1: metav1.NewFieldsV1(`{"f:status":{}}`)},
	}
	o, err := Parser{}.Parse(kind, service)
	require.NoError(t, err)
	assert.Equal(t, bare.Size+len(fields), o.Size)

	encoded, err := json.Marshal(o.Writers)
	require.NoError(t, err)
	var stored []Writer
	require.NoError(t, json.Unmarshal(encoded, &stored))
	require.Len(t, stored, 1)
	assert.Equal(t, o.Writers, stored)
	port := fieldpath.KeyByFields("port", 80, "protocol", "TCP")
	assert.True(t, stored[0].Fields.Paths().Has(fieldpath.MakePathOrDie("spec", "ports", port, "nodePort")))
	assert.True(t, Writer{}.Fields.Paths().Empty())
}
