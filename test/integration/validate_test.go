package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func offline(t *testing.T) plugin {
	return telark(t, "").withEnv("KUBECONFIG=" + filepath.Join(t.TempDir(), "none"))
}

func TestValidateGivesEveryErrorWithItsLineAndNeedsNoCluster(t *testing.T) {
	t.Parallel()
	offline(t).do("validate -f ../../artifacts/examples", "valid: 2 objects checked")
	offline(t).exits(1, "validate -f testdata/bad-plan.yaml",
		"testdata/bad-plan.yaml:5: spec.enviromentRef: Forbidden: unknown field",
		`testdata/bad-plan.yaml:6: spec.tagRefs[0]: Unsupported value: "Secruity"`, "these are the built-in ones",
		"testdata/bad-plan.yaml:7: spec.priority: ",
		"testdata/bad-plan.yaml:10: spec.policies[0].templateID: ",
		"testdata/bad-plan.yaml:13: spec.timeRange.startAt: ",
		"testdata/bad-plan.yaml:4: spec.mode: Required value")
	offline(t).reading("a: b: c").exits(2, "validate -f - -f gone.yaml", "error: <stdin>:1: is not valid YAML", "error: gone.yaml: no such file")
	offline(t).exits(2, "validate", `"filename" not set`)
}

func TestValidateAcceptsExactlyWhatTheServerAccepts(t *testing.T) {
	t.Parallel()
	const (
		base = `apiVersion: telark.io/v1beta1
kind: ProtectionPlan
metadata:
  name: NAME
spec:
  scope: {type: namespaces, namespaces: [shop]}
  policies: [{templateID: block-update}]
  mode: enforce
  timeMode: permanent
`
		mode, timeMode, name, spec = "mode: enforce", "timeMode: permanent", "name: NAME", "spec:"
	)
	with := func(line string) [2]string { return [2]string{mode, mode + "\n  " + line} }
	inMetadata := func(line string) [2]string { return [2]string{name, name + "\n  " + line} }
	ranging := func(start string) [2]string {
		return [2]string{timeMode, "timeMode: time_range\n  timeRange: {startAt: " + start + ", endAt: 2020-02-01T00:00:00Z}"}
	}
	recurring := func(zone, cron, duration string) [2]string {
		return [2]string{timeMode, fmt.Sprintf("timeMode: recurring\n  recurrence: {timeZone: %s, windows: [{cron: %q, duration: %s}]}", zone, cron, duration)}
	}
	edits := [][2]string{
		{mode, mode}, {mode, ""}, {mode, "mode: Enforce"}, {mode, "mode: null"}, {mode, "Mode: enforce"}, {mode, "mode: [enforce]"},
		with(`severity: ""`), with("severity: null"), with("severity: dire"), with("priority: 100"), with("priority: 101"), with("priority: 1.0"),
		with("priority: 1.5"), with(`priority: "1"`), with("priority: 4294967296"), with("allowRollback: yes"), with(`allowRollback: "true"`),
		with("description: 2026"), with("description: 2026-12-24"), with("description: no"), with("description: " + strings.Repeat("é", 512)),
		with("description: " + strings.Repeat("é", 513)), with("name: " + strings.Repeat("n", 65)), with("createdBy: mallory"),
		with("environmentRef: production"), with("environmentRef: Moon"), with("environmentRef: Production\n  approvalMode: automatic"),
		with("tagRefs: []"), with("tagRefs: [null]"), with("tagRefs: Security"), with("exemptions: {}"), with("exemptions: {serviceAccounts: [ci]}"),
		with("unknown: 1"), with("unknown: null"), with("$patch: replace"), with("timeRange: {}"),
		inMetadata("namespace: telark"), inMetadata("namespace: default"), inMetadata("labels: {a: b}"), inMetadata("labels: {a: 1}"), inMetadata("labels: {a: b c}"),
		inMetadata("annotations: {a: true}"), inMetadata("label: {a: b}"), inMetadata("creationTimestamp: null"), inMetadata("creationTimestamp: soon"),
		{name, "name: NAME-immutable"}, {name, "name: NAME_"}, {name, "name: NAME" + strings.Repeat("n", 60)}, {name, "generateName: NAME-"}, {name, "labels: {a: NAME}"},
		{spec, "status: {phase: active}\nspec:"}, {spec, "status: {phase: 1}\nspec:"}, {spec, "status: {mood: good}\nspec:"}, {spec, "specs:"},
		{"[shop]", "[]"}, {"[shop]", "[shop, shop]"}, {"[shop]", "[telark]"}, {"[shop]", "[kube-system]"}, {"[shop]", `["shop-*"]`}, {"[shop]", "[2026]"},
		{"type: namespaces, namespaces", "type: applications, applicationRefs"}, {"type: namespaces", "type: applications"},
		{"type: namespaces", "type: applications, applicationRefs: [web]"},
		{"block-update}", "block-update}, {templateID: block-update}"}, {"block-update}", "block-update, params: {}}"}, {"block-update}", "block-image-tags}"},
		{"block-update}", "block-image-tags, params: {tags: [latest]}}"}, {"block-update}", "block-image-tags, params: {tags: [1.0]}}"}, {"{templateID: block-update}", "block-update"},
		ranging("2020-01-01T00:00:00Z"), ranging("2020-01-01 00:00+01:00"), ranging("2020-01-01"), ranging("2020-03-01T00:00Z"), ranging("2019-02-30T00:00Z"),
		recurring("Europe/Berlin", "0 16 * * FRI", "64h"), recurring("Europe/Berlni", "0 16 * * FRI", "64h"), recurring("UTC", "0 0 30 2 *", "1h"),
		recurring("UTC", "0 16 * *", "1h"), recurring("UTC", "0 16 * * *", "2d"), recurring("UTC", "0 16 * * *", "60"),
		{"v1beta1", "v1alpha1"}, {"v1beta1", "v1"}, {"ProtectionPlan", "Protectionplan"},
	}
	dir, prefix := t.TempDir(), unique("plan")
	nameOf := func(i int) string { return fmt.Sprintf("%s-%02d", prefix, i) }
	for i, edit := range edits {
		require.Contains(t, base, edit[0])
		text := strings.ReplaceAll(strings.Replace(base, edit[0], edit[1], 1), "NAME", nameOf(i))
		require.NoError(t, os.WriteFile(filepath.Join(dir, nameOf(i)+".yaml"), []byte(text), 0o600))
	}

	var report struct {
		Errors []struct{ File, Field, Message string }
	}
	require.NoError(t, json.Unmarshal([]byte(offline(t).exits(1, "validate -o json -f "+dir).stdout), &report))
	// With no namespace of its own, a plan goes to the context's.
	kubeconfig := tempFile(t, read(t, box.Kubeconfig))
	inHome := shell{t: t}.with("--kubeconfig", kubeconfig)
	inHome.do("config set-context --current --namespace " + home)
	served, _ := inHome.try("create --dry-run=server -o name -f " + dir)

	accepted := 0
	for i, edit := range edits {
		valid := !slices.ContainsFunc(report.Errors, func(e struct{ File, Field, Message string }) bool { return strings.Contains(e.File, nameOf(i)) })
		if assert.Equal(t, strings.Contains(served, "protectionplan.telark.io/"+nameOf(i)), valid, "%q", edit[1]) && valid {
			accepted++
		}
	}
	assert.Greater(t, accepted, 15)
	assert.Greater(t, len(edits)-accepted, 40)
}
