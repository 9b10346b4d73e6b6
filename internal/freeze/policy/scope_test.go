package policy

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

func TestAScopeAndItsSelectorReachTheSameNamespaces(t *testing.T) {
	listed := ScopeOf(v1alpha1.PlanScope{Type: v1alpha1.ScopeNamespaces, Namespaces: []string{"shop", "bank", "shop"}})
	application := ScopeOf(v1alpha1.PlanScope{Type: v1alpha1.ScopeApplications}, "shop/Service/web", "lab/Deployment/web")
	for name, c := range map[string]struct {
		scope   Scope
		reaches []string
		whole   bool
	}{
		"namespaces":       {listed, []string{"bank", "shop"}, true},
		"an application":   {application, []string{"lab", "shop"}, false},
		"their union":      {Union(listed, application), []string{"bank", "lab", "shop"}, true},
		"without one":      {listed.Without("bank"), []string{"shop"}, true},
		"without the last": {application.Without("lab").Without("shop"), nil, false},
		"the zero scope":   {Scope{}, nil, true},
	} {
		assert.ElementsMatch(t, c.reaches, c.scope.Named(), name)
		assert.Equal(t, c.reaches == nil, c.scope.Empty(), name)
		assert.Equal(t, c.whole, c.scope.WholeNamespaces(), name)
		selector, err := metav1.LabelSelectorAsSelector(c.scope.NamespaceSelector())
		require.NoError(t, err, name)
		for _, namespace := range []string{"bank", "lab", "shop", "telark"} {
			want := slices.Contains(c.reaches, namespace)
			assert.Equal(t, want, c.scope.Reaches(namespace), "%s: %s", name, namespace)
			assert.Equal(t, want, selector.Matches(labels.Set{"kubernetes.io/metadata.name": namespace}), "%s: %s", name, namespace)
		}
	}
}

func TestAnExcludedKindPassesWithItsSubresources(t *testing.T) {
	plan := planOf(v1alpha1.BlockUpdate)
	plan.Spec.Scope.Exclusions = &v1alpha1.ScopeExclusions{Kinds: []string{"Deployment", "Pod"}}
	policies := policiesOf(t, plan)
	assertAllowed(t, policies, requests{"the kind": edit("Deployment"), "scale": edit("Deployment/scale"), "resize": edit("Pod/resize")})
	assertRefused(t, policies, requests{"another kind": edit("StatefulSet"), "its scale": edit("StatefulSet/scale")})
}

func TestAnExcludedObjectPassesAlone(t *testing.T) {
	plan := planOf(v1alpha1.BlockUpdate).forApplication("web", "shop/Deployment/web", "bank/Deployment/web", "shop/Service/web")
	plan.Spec.Scope.Exclusions = &v1alpha1.ScopeExclusions{Resources: []v1alpha1.ResourceRef{{Namespace: "shop", Kind: "Deployment", Name: "web"}}}
	policies := policiesOf(t, plan)
	assertAllowed(t, policies, requests{"the object": edit("Deployment"), "its scale": edit("Deployment/scale")})
	assertRefused(t, policies, requests{"another kind": edit("Service"), "another namespace": edit("Deployment").in("bank")})
}
