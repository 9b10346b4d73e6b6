package planner

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestANoteSaysWhatASnapshotDoesNotHold(t *testing.T) {
	noted := func(version int32, stored, live string) string {
		step := stepOf(t, "Deployment", stored, live)
		step.decide(false)
		return strings.Join(notes(v1alpha1.SnapshotRef{InventoryVersion: version}, []Step{step}), "\n")
	}
	const plain, ofHelm = "spec: {replicas: 1}", "metadata: {annotations: {meta.helm.sh/release-name: shop}}"
	assert.Empty(t, noted(inventory.Version, plain, "spec: {}"))
	assert.Contains(t, noted(0, plain, plain), "RoleBinding")
	assert.Contains(t, noted(inventory.Version, plain, ""), "other kinds")
	assert.Contains(t, noted(inventory.Version, ofHelm, ofHelm), "in the Helm release shop stay as they are")
	assert.NotContains(t, noted(inventory.Version, ofHelm, ofHelm), "new revision")
	assert.Contains(t, noted(inventory.Version, ofHelm, plain), "shop gets a new revision")
}
