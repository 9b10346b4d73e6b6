// Package client reads and patches the objects of Flux and Argo CD.
package client

import (
	"cmp"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/gitops/marks"
)

// Tools says where the GitOps tools run, and which users they apply as.
type Tools struct {
	// Client is not cached: the tools need not be installed.
	Client          client.Client
	FluxUsers       []string
	ArgoCDUsers     []string
	ArgoCDNamespace string
	// FluxDefaultAccount is the service account that Flux impersonates for a source that names none.
	FluxDefaultAccount string
	// PatchFlux and PatchArgoCD say whether the chart lets Telark watch and patch that tool's objects.
	PatchFlux, PatchArgoCD bool
}

var sourceResources = map[string]schema.GroupVersionResource{
	marks.Application:   {Group: "argoproj.io", Version: "v1alpha1", Resource: "applications"},
	marks.Kustomization: {Group: "kustomize.toolkit.fluxcd.io", Version: "v1", Resource: "kustomizations"},
	marks.HelmRelease:   {Group: "helm.toolkit.fluxcd.io", Version: "v2", Resource: "helmreleases"},
	marks.ResourceSet:   {Group: "fluxcd.controlplane.io", Version: "v1", Resource: "resourcesets"},
}

// Locate fills in the namespace that a source may leave out.
func (t Tools) Locate(source marks.Source) marks.Source {
	source.Namespace = cmp.Or(source.Namespace, t.ArgoCDNamespace)
	return source
}

// object returns the source with only its name set. We do not depend on the tools' Go types.
func (t Tools) object(source marks.Source) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(sourceResources[source.Kind].GroupVersion().WithKind(source.Kind))
	obj.SetNamespace(t.Locate(source).Namespace)
	obj.SetName(source.Name)
	return obj
}
