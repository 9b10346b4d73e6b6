package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheChartGivesEachProgramItsCloudIdentity(t *testing.T) {
	t.Parallel()
	rendered, err := helm(t, "template telark telark --namespace telark --values "+tempFile(t, `
apiserver: {serviceAccountAnnotations: {example.com/role: reader}}
controllers:
  serviceAccountAnnotations: {example.com/role: writer}
  podLabels: {example.com/use: "true", app.kubernetes.io/component: other}`))
	require.NoError(t, err, rendered)
	for account, role := range map[string]string{"apiserver": "reader", "controllers": "writer"} {
		assert.Regexp(t, `kind: ServiceAccount\nmetadata:\n  name: telark-`+account+`\n(  .*\n)*  annotations: {"example.com/role":"`+role+`"}`, rendered)
	}
	assert.Regexp(t, `component: controllers\n.*name: telark\n +example.com/use: "true"`, rendered, "the selector's labels stay")
}
