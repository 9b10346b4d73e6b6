package planner

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var atNoon = v1alpha1.SnapshotRef{TakenAt: metav1.Date(2030, 1, 1, 12, 0, 0, 5e8, time.UTC)}

func joined(t *testing.T, kind, metadata, rest string) Step {
	step := stepOf(t, kind, "", "metadata: {creationTimestamp: '2030-01-01T12:00:00Z', "+metadata+"}, "+rest)
	step.decideLeftover(atNoon, Request{Prune: true})
	return step
}

func TestWhatPruningLeaves(t *testing.T) {
	const deletes = "spec: {volumeClaimTemplates: [{metadata: {name: data}}], persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}}"
	old, unasked := stepOf(t, "ConfigMap", "", "metadata: {creationTimestamp: '2030-01-01T11:59:59Z'}"), joined(t, "ConfigMap", "", "")
	assert.Equal(t, v1alpha1.ActionDelete, unasked.Action)
	assert.Equal(t, v1alpha1.ActionDelete, joined(t, "StatefulSet", "", set("Delete", "")).Action)
	old.decideLeftover(atNoon, Request{Prune: true})
	unasked.decideLeftover(atNoon, Request{})
	for saying, step := range map[string]Step{
		"prune, or delete it":   unasked,
		"existed":               old,
		"before Telark kept":    joined(t, inventory.Role, "", ""),
		"never deletes a claim": joined(t, inventory.Claim, "", ""),
		"delete its claims":     joined(t, "StatefulSet", "", deletes),
		"its claims with it":    joined(t, "Deployment", "", "spec: {template: {spec: {volumes: [{name: a, ephemeral: {}}]}}}"),
		"includeSecrets":        joined(t, "Secret", "", ""),
		"a controller issues":   joined(t, "Secret", "annotations: {cert-manager.io/certificate-name: a}", ""),
		"could not be undone":   joined(t, "Job", "", ""),
		"says to keep it":       joined(t, "Service", "annotations: {helm.sh/resource-policy: keep}", ""),
		"would create it again": joined(t, "Service", "labels: {kustomize.toolkit.fluxcd.io/name: shop}", ""),
	} {
		assert.Equal(t, v1alpha1.ActionLeave, step.Action, saying)
		assert.Contains(t, step.Message, saying)
	}
}

func TestPruningSparesWhatTheRemainingObjectsNeed(t *testing.T) {
	reads := func(name string) string {
		return "spec: {template: {spec: {containers: [{envFrom: [{configMapRef: {name: " + name + "}}]}]}}}"
	}
	restored := stepOf(t, "Deployment", reads("old"), reads("new"))
	restored.decide(false)
	steps := []Step{
		joined(t, "ConfigMap", "name: new", ""), joined(t, "ConfigMap", "name: old", ""), joined(t, "ConfigMap", "name: queue", ""),
		joined(t, "Deployment", "name: worker", reads("queue")),
		joined(t, inventory.Claim, "name: data, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: worker}]", ""), restored,
	}
	var dependents []dependent
	for _, step := range steps {
		d, err := step.afterwards()
		require.NoError(t, err)
		dependents = append(dependents, d)
	}
	spareFor(dependents, steps)
	assert.Equal(t, v1alpha1.ActionDelete, steps[0].Action)
	assert.Equal(t, []string{"Deployment/web uses it", "Deployment/worker uses it", "Kubernetes would delete PersistentVolumeClaim/data with it"},
		[]string{SparedFor(steps[1].Message), SparedFor(steps[2].Message), SparedFor(steps[3].Message)})
}
