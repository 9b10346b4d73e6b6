package client

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

func TestEachToolsRevisionIsReadFromItsStatus(t *testing.T) {
	for status, want := range map[string]string{
		"{}": "",
		"{lastAttemptedRevision: 'main@sha1:abc'}":                                             "main@sha1:abc",
		"{operationState: {syncResult: {revision: abc}}}":                                      "abc",
		"{operationState: {syncResult: {revision: '', revisions: [1.2.3, abc]}}}":              "1.2.3, abc",
		"{operationState: {operation: {sync: {revision: abc}}}}":                               "abc",
		"{operationState: {operation: {sync: {revisions: [abc, def]}}}}":                       "abc, def",
		"{operationState: {operation: {sync: {revision: main}}, syncResult: {revision: abc}}}": "abc",
	} {
		source := &unstructured.Unstructured{}
		require.NoError(t, yaml.Unmarshal([]byte("status: "+status), &source.Object))
		assert.Equal(t, want, reportedBy(source).revision(), status)
	}
}
