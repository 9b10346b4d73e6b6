package policy

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1validation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/telark/apiserver/internal/gitops/marks"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func heldFrom(sourceKind string, refs ...v1alpha1.ResourceRef) []v1alpha1.HeldObject {
	var held []v1alpha1.HeldObject
	for _, ref := range refs {
		held = append(held, v1alpha1.HeldObject{ResourceRef: ref, Source: v1alpha1.ResourceRef{Kind: sourceKind}})
	}
	return held
}

var (
	webDeployment = v1alpha1.ResourceRef{Namespace: "shop", Kind: "Deployment", Name: "web"}
	restored      = heldFrom(marks.Application, webDeployment, v1alpha1.ResourceRef{Namespace: "shop", Kind: "Database.example.com", Name: "web"})
)

func TestAHoldStopsOnlyArgoCDFromOverwritingTheRestoredObjects(t *testing.T) {
	replacedAt := func(replicas, time string) string {
		return "spec: {replicas: " + replicas + "}, metadata: {managedFields: [{manager: argocd-application-controller, operation: Update, time: '" + time + "'}]}"
	}
	const earlier, later = "2026-01-01T00:00:00Z", "2026-01-02T00:00:00Z"
	policies := compileAll(t, platform.RenderHold("storefront", restored))
	assertRefused(t, policies, requests{
		"a sync":                  edit("Deployment").by(argoCD),
		"a prune":                 remove("Deployment", "").by(argoCD),
		"what a rollback deleted": create("Deployment", "").by(argoCD),
		"a custom resource":       edit("Database").by(argoCD),
		"an impersonated sync":    edit("Deployment").by(impersonated).managedAs("argocd-controller"),
		"an impersonated prune":   remove("Deployment", "").by(impersonated),
		"an impersonated replace": update("Deployment", replacedAt("1", earlier), replacedAt("2", later)).by(impersonated),
		"an impersonated create":  create("Deployment", replacedAt("1", later)).by(impersonated),
	})
	assertAllowed(t, policies, requests{
		"a person":                edit("Deployment"),
		"a person's deletion":     remove("Deployment", ""),
		"a pipeline's hotfix":     update("Deployment", replacedAt("1", earlier), replacedAt("2", earlier)).by(impersonated).managedAs("kubectl-set"),
		"the garbage collector":   remove("Deployment", "").by(collector),
		"the next rollback":       update("Deployment", replacedAt("1", earlier), replacedAt("2", later)).by(platform.Controller),
		"a dry-run":               edit("Deployment").by(argoCD).dry(),
		"an impersonated dry-run": edit("Deployment").by(impersonated).managedAs("argocd-controller").dry(),
		"no change":               update("Deployment", "spec: {}", "spec: {}").by(argoCD),
		"another object":          edit("Service").by(argoCD),
	})
	assert.Regexp(t, `"storefront".*resume`, refusalOf(t, policies, edit("Deployment").by(argoCD)))
}

func TestAHoldStopsAResourceSet(t *testing.T) {
	policies := compileAll(t, platform.RenderHold("storefront", heldFrom(marks.ResourceSet, webDeployment)))
	assertRefused(t, policies, requests{
		"its apply": edit("Deployment").by(impersonated).managedAs("flux-operator"),
		"its prune": remove("Deployment", "").by("system:serviceaccount:flux-system:flux-operator"),
	})
	assertAllowed(t, policies, requests{"a person": edit("Deployment"), "its dry-run": edit("Deployment").managedAs("flux-operator").dry()})
}

func TestAHoldTooLargeForOnePolicyStillCoversItsLastObject(t *testing.T) {
	refs := manyConfigMaps()
	rendered := platform.RenderHold("storefront", heldFrom(marks.Application, refs...))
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

func TestAHoldThatFluxHonoursHasNoPolicy(t *testing.T) {
	assert.Empty(t, platform.RenderHold("storefront", heldFrom(marks.Kustomization, webDeployment)))
	assert.Empty(t, platform.RenderHold("storefront", heldFrom(marks.HelmRelease, webDeployment)))
	assert.Empty(t, platform.RenderHold("storefront", nil))
}
