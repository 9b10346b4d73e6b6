package validation

import (
	"encoding/json"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/freeze/category"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

const validSpec = `{"scope":{"type":"namespaces","namespaces":["shop"]},"policies":[{"templateID":"block-update"}],"mode":"enforce","timeMode":"permanent"}`

func TestEachMistakeInAPlanGivesOneErrorAtItsField(t *testing.T) {
	schema, err := LoadSchema("protectionplans")
	require.NoError(t, err)
	cluster := Cluster{ReleaseNamespace: "telark", ExcludedNamespaces: []string{"default"}, Categories: category.BuiltIn()}
	ranged := func(start, end string) string {
		return `{timeMode: time_range, timeRange: {startAt: "` + start + `", endAt: "` + end + `"}}`
	}

	for patch, want := range map[string]string{
		`{}`: "",
		`{name: ` + strings.Repeat("é", 64) + `}`:                "",
		ranged("2030-01-01T12:00+02:00", "2030-01-01T11:00:00Z"): "",
		`{name: ` + strings.Repeat("x", 65) + `}`:                "spec.name: Too long",
		`{description: ` + strings.Repeat("x", 513) + `}`:        "spec.description: Too long",
		`{tagRefs: [` + strings.Repeat("Security,", 21) + `]}`:   "spec.tagRefs: Too many",
		`{severity: severe}`:                                     `spec.severity: Unsupported value: "severe": supported values: "low"`,
		`{environmentRef: Prod}`:                                 `spec.environmentRef: Unsupported value: "Prod": supported values: "Production"`,
		`{environmentRef: Security}`:                             "spec.environmentRef: Unsupported",
		`{environmentRef: production, approvalMode: automatic}`:  "spec.approvalMode: Invalid",
		`{scope: null}`:                                "spec.scope: Required",
		`{scope: {type: null}}`:                        `spec.scope.type: Required value: supported values: "applications"`,
		`{scope: {namespaces: []}}`:                    "spec.scope.namespaces: Required",
		`{scope: {namespaces: ["shop-*"]}}`:            "spec.scope.namespaces[0]: Invalid",
		`{scope: {exclusions: {kinds: [configmaps]}}}`: "spec.scope.exclusions.kinds[0]: Invalid",
		`{scope: {exclusions: {resources: [{kind: Pod, name: a, namespace: b}]}}}`: "spec.scope.exclusions.resources: Forbidden",
		`{policies: []}`:   "spec.policies: Invalid",
		`{policies: [{}]}`: `spec.policies[0].templateID: Required value: supported values: "block-create"`,
		`{policies: [{templateID: block-image-types}]}`:                           "spec.policies[0].params.imagePatterns: Required",
		`{policies: [{templateID: block-update, params: {tags: [a]}}]}`:           "spec.policies[0].params.tags: Forbidden: only block-image-tags",
		`{policies: [{templateID: block-image-tags, params: {tags: ["*"]}}]}`:     "spec.policies[0].params.tags[0]: Invalid",
		`{exemptions: {serviceAccounts: [deployer]}}`:                             "spec.exemptions.serviceAccounts[0]: Invalid",
		`{timeMode: time_range}`:                                                  "spec.timeRange: Required",
		`{timeRange: {startAt: "2030-01-01T00:00Z", endAt: "2031-01-01T00:00Z"}}`: "spec.timeRange: Forbidden",
		ranged("2030-01-01T12:00Z", "2030-01-01T13:00+01:00"):                     "spec.timeRange.endAt: Invalid",
		ranged("tomorrow", "2030-01-01T13:00Z"):                                   "spec.timeRange.startAt: Invalid",
		ranged("2030-01-01T12:00Z", "2030-01-02T12:00"):                           "spec.timeRange.endAt: Invalid",
	} {
		patchJSON, err := yaml.YAMLToJSON([]byte(patch))
		require.NoError(t, err)
		spec, err := jsonpatch.MergePatch([]byte(validSpec), patchJSON)
		require.NoError(t, err)
		plan := &v1alpha1.ProtectionPlan{}
		plan.Name = "holiday"
		require.NoError(t, json.Unmarshal(spec, &plan.Spec))

		errs := schema.Validate(t.Context(), plan, Plan(&plan.Spec, cluster))
		if want == "" {
			assert.Empty(t, errs, patch)
		} else if assert.Len(t, errs, 1, patch) {
			assert.ErrorContains(t, errs[0], want)
		}
	}
}
