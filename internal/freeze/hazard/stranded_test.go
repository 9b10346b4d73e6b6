package hazard

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestAFindingOutlivesItsPodsUntilOthersOfTheirKindAppear(t *testing.T) {
	kind := schema.GroupVersionKind{Group: "db.io", Version: "v1", Kind: "Cluster"}
	gone, running := OperatedPod{Namespace: "shop-eu", OwnerKind: kind}, OperatedPod{Namespace: "shop", OwnerKind: kind}
	earlier := []string{describeStranded(gone, nil), describeStranded(running, nil), "others: 2"}

	assert.Equal(t, earlier[:1], Vanished(earlier, []OperatedPod{running}))
	assert.Empty(t, Vanished(earlier, []OperatedPod{running, gone}))
}
