package marks

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestAnObjectsSourceIsReadFromItsMarksAndItsManagers(t *testing.T) {
	type texts = map[string]string
	instance := texts{"app.kubernetes.io/instance": "shop"}
	for name, c := range map[string]struct {
		labels, annotations texts
		manager             string
		want                Source
	}{
		"a Helm release":         {labels: instance, manager: "helm"},
		"kubectl":                {labels: instance, manager: "kubectl-client-side-apply"},
		"label tracking":         {labels: instance, manager: "argocd-controller", want: Source{Kind: Application, Name: "shop"}},
		"a sync that replaces":   {labels: instance, manager: "argocd-application-controller", want: Source{Kind: Application, Name: "shop"}},
		"a label of its own":     {labels: texts{"example.com/app": "shop"}, manager: "argocd-controller", want: Source{Kind: Application, Name: unnamed}},
		"Argo CD's custom label": {labels: texts{"argocd.argoproj.io/instance": "shop"}, want: Source{Kind: Application, Name: "shop"}},
		"an Application elsewhere": {
			labels: texts{"app.kubernetes.io/instance": "team_shop"}, manager: "argocd-controller",
			want: Source{Kind: Application, Namespace: "team", Name: "shop"},
		},
		"a chart under annotation tracking": {
			labels: instance, annotations: texts{"argocd.argoproj.io/tracking-id": "store:apps/Deployment:shop/web"}, manager: "argocd-controller",
			want: Source{Kind: Application, Name: "store"},
		},
		"a ResourceSet": {
			labels: texts{"resourceset.fluxcd.controlplane.io/name": "shop", "resourceset.fluxcd.controlplane.io/namespace": "apps"},
			want:   Source{Kind: ResourceSet, Namespace: "apps", Name: "shop"},
		},
		"Flux after Argo CD": {
			labels: texts{"helm.toolkit.fluxcd.io/name": "shop", "helm.toolkit.fluxcd.io/namespace": "apps"}, manager: "argocd-controller",
			want: Source{Kind: HelmRelease, Namespace: "apps", Name: "shop"},
		},
	} {
		obj := &metav1.ObjectMeta{Labels: c.labels, Annotations: c.annotations}
		assert.Equal(t, c.want, SourceOf(obj, c.manager), "the manifest of %s", name)
		obj.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: c.manager}}
		assert.Equal(t, c.want, SourceOf(obj), name)
	}
}
