package lint

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/telark/apiserver/internal/cli/manifest"
)

const plan = `apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata: {name: holiday}
spec:
  scope: {type: namespaces, namespaces: [shop]}
  policies: [{templateID: block-update}]
  mode: enforce
  timeMode: permanent
`

func check(t *testing.T, text string) Report {
	documents, err := manifest.Parse("f", strings.NewReader(text))
	require.NoError(t, err)
	report, err := Check(t.Context(), documents, "telark", time.Date(2026, time.December, 24, 0, 0, 0, 0, time.UTC))
	require.NoError(t, err)
	return report
}

func TestEveryErrorIsGivenOnceAtItsLine(t *testing.T) {
	edited := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(plan) }
	const (
		categories = "---\napiVersion: telark.io/v1beta1\nkind: Category\nmetadata: {name: categories}\nspec: {categories: [{name: Moon, scope: plan-environments}]}\n"
		config     = "---\napiVersion: telark.io/v1beta1\nkind: TelarkConfig\nmetadata: {name: default}\nspec: {excludedNamespaces: [shop]}\n"
	)
	for _, c := range []struct {
		text string
		want []string
	}{
		{plan + "  mode: audit", []string{"9: spec.mode: is given twice, first on line 7"}},
		{edited("[shop]", "[1, telark]", "enforce", "[enforce]") + "  priority: high\n  description: no\n  typo: 1", []string{
			"5: spec.scope.namespaces[0]: Invalid value: must be text, not a whole number; put it in quotes", "5: spec.scope.namespaces[1]: ",
			"7: spec.mode: Invalid value: must be text, not a list", "9: spec.priority: Invalid value: must be a whole number, not text",
			"10: spec.description: Invalid value: must be text, not true or false", "11: spec.typo: Forbidden: unknown field",
		}},
		{edited("{type: namespaces, namespaces: [shop]}", "shop"), []string{"5: spec.scope: Invalid value: must be a mapping, not text"}},
		{edited("{templateID: block-update}", "block-update"), []string{"6: spec.policies[0]: Invalid value: must be a mapping, not text"}},
		{edited("holiday", "holiday, lables: {}"), []string{"3: metadata.lables: Forbidden: unknown field"}},
		{edited("v1beta1", "v1alpha1", "enforce", "refuse"), []string{"1: apiVersion: the write guard refuses", "7: spec.mode: "}},
		{edited("telark.io", "telrak.io"), []string{"1: apiVersion: must be telark.io/v1beta1"}},
		{edited("ProtectionPlan", "ProtectonPlan"), []string{`2: kind: Telark has no kind "ProtectonPlan"`}},
		{plan + "---\n" + plan, []string{`12: metadata.name: Invalid value: "holiday": the ProtectionPlan at f:1 has this name too`}},
		{plan + "  environmentRef: Moon\n", []string{"these are the built-in ones, so for a custom one add your Category's file"}},
		{plan + "  environmentRef: Moon\n" + categories, nil},
		{plan + "  environmentRef: Mars\n" + categories, []string{`"Moon"; these are the built-in ones and those of the Category at f:11`}},
		{plan + config, []string{"5: spec.scope.namespaces[0]: "}},
		{edited("[shop]", "[default]") + config, nil},
	} {
		report := check(t, c.text)
		assert.Equal(t, c.want == nil, report.Valid)
		if assert.Len(t, report.Errors, len(c.want), c.text) {
			for i, e := range report.Errors {
				assert.Contains(t, fmt.Sprintf("%d: %s: %s", e.Line, e.Field, e.Message), c.want[i])
			}
		}
	}
}

func TestOtherKindsAreCountedAndAPastWindowOnlyWarns(t *testing.T) {
	report := check(t, strings.NewReplacer("permanent", "time_range", "block-update", "block-delete").Replace(plan)+`  timeRange: {startAt: 2020-01-01T00:00Z, endAt: 2020-01-02T00:00Z}
---
{apiVersion: v1, kind: ConfigMap}
---
{apiVersion: telark.io/v1beta1, kind: User}`)
	assert.Equal(t, Report{Valid: true, Checked: 1, Skipped: 2, Errors: []Finding{}, Warnings: []Finding{
		{Position: manifest.Position{File: "f", Line: 9}, Field: "spec.timeRange", Message: "has passed, so this plan will enforce nothing"},
	}}, report)
}

func TestBlockUpdateAloneWarns(t *testing.T) {
	report := check(t, plan)
	assert.True(t, report.Valid)
	require.Len(t, report.Warnings, 1)
	assert.Equal(t, 6, report.Warnings[0].Line)
	assert.Contains(t, report.Warnings[0].Message, "deleted and created anew")

	for other, warnings := range map[string]int{"block-create": 0, "block-delete": 0, "block-replica-scaling": 1} {
		assert.Len(t, check(t, strings.Replace(plan, "}]", "}, {templateID: "+other+"}]", 1)).Warnings, warnings, other)
	}
}
