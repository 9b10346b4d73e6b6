package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAFailedRollbackQuotesNoValue(t *testing.T) {
	t.Parallel()
	a := deployApp(t)
	a.changes(author, "set env deploy/web PLAIN=kept-private")
	second := a.stored().Status.History.Generation
	a.changes(author, "set env deploy/web PLAIN=2")

	t.Cleanup(func() { a.do("delete validatingadmissionpolicy,validatingadmissionpolicybinding " + a.name) })
	a.apply(fmt.Sprintf(`---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicy, metadata: {name: %[1]s}, spec: {
  matchConstraints: {
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[2]s}},
    resourceRules: [{apiGroups: [apps], apiVersions: [v1], resources: [deployments], operations: [UPDATE]}]},
  validations: [{expression: "false", messageExpression: "'no env may be ' + object.spec.template.spec.containers[0].env[0].value"}]}}
---
{apiVersion: admissionregistration.k8s.io/v1, kind: ValidatingAdmissionPolicyBinding, metadata: {name: %[1]s}, spec: {
  policyName: %[1]s, validationActions: [Deny]}}`, a.name, a.namespace))
	eventually(t, func(c *assert.CollectT) {
		out, _ := a.try("set env deploy/web PLAIN=3 --dry-run=server")
		assert.Contains(c, out, "no env may be 3")
	})

	record := a.rollsBack(fmt.Sprintf(`{"generation":%d}`, second), v1alpha1.RollbackFailed)
	assert.Contains(t, record.Error, "no env may be ***")
	awaitsEvent(t, a.name, "RollbackFailed", "no env may be ***")
	assert.NotContains(t, toJSON(t, a.stored()), "kept-private")
}

func TestLosingTheFingerprintKeyHidesNoChangeAndInventsNone(t *testing.T) {
	idle, changed := deployApp(t), deployApp(t)
	before := idle.stored().Status.Fingerprints
	entry := changed.records(func() {
		whileDown(t, func() {
			kubectl(t, home).do("delete secret telark-fingerprint-key")
			changed.do(setImage)
		})
	})
	assert.Equal(t, "Deployment web: image changed from web:v1 to web:v2.", entry.Summary)

	after := idle.synced().Status
	assert.EqualValues(t, 1, after.History.Generation)
	require.NotEmpty(t, before)
	for object, fingerprint := range before {
		_, hash, _ := strings.Cut(fingerprint, ":")
		assert.NotContains(t, after.Fingerprints[object], hash, "without the key, nobody can work out the fingerprint of %s", object)
	}
}
