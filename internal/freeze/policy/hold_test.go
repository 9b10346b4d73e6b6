package policy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

var restored = []v1alpha1.ResourceRef{{Namespace: "shop", Kind: "Deployment", Name: "web"}}

func TestAHoldStopsOnlyArgoCDFromOverwritingTheRestoredObjects(t *testing.T) {
	policies := compileAll(t, platform.RenderHold("storefront", restored))
	assertRefused(t, policies, requests{"a sync": edit("Deployment").by(argoCD), "a prune": remove("Deployment", "").by(argoCD)})
	assertAllowed(t, policies, requests{
		"a person":       edit("Deployment"),
		"a dry-run":      edit("Deployment").by(argoCD).dry(),
		"no change":      update("Deployment", "spec: {}", "spec: {}").by(argoCD),
		"another object": edit("Service").by(argoCD),
	})
	assert.Regexp(t, `"storefront".*resume`, refusalOf(t, policies, edit("Deployment").by(argoCD)))
}

func TestAHoldTooLargeForOnePolicyStillCoversItsLastObject(t *testing.T) {
	refs := manyConfigMaps()
	rendered := platform.RenderHold("storefront", refs)
	require.Greater(t, len(rendered), 1)
	assertRefused(t, compileAll(t, rendered), requests{"the last": remove("ConfigMap", "").named(refs[len(refs)-1].Name).by(argoCD)})
}

func TestAHoldIsFoundByItsLabelsHoweverLongTheApplicationsName(t *testing.T) {
	name := strings.Repeat("a", 250)
	rendered := platform.RenderHold(name, restored)
	require.Len(t, rendered, 1)

	policy := rendered[0].Policy
	assert.Empty(t, metav1validation.ValidateLabels(policy.Labels, nil))
	assert.True(t, labels.SelectorFromSet(HoldLabels(name)).Matches(labels.Set(policy.Labels)))
	assert.False(t, labels.SelectorFromSet(HoldLabels(name+"b")).Matches(labels.Set(policy.Labels)))
	assert.Equal(t, name, policy.Annotations[HoldAnnotation])
}

func TestAHoldOfNothingHasNoPolicy(t *testing.T) {
	assert.Empty(t, platform.RenderHold("storefront", nil))
}
