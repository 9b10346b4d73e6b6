package cli

import (
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/openapi/cached"
	"k8s.io/client-go/openapi3"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/telark/apiserver/internal/cli/apply"
	"github.com/telark/apiserver/internal/cli/manifest"
)

// kindCatalog looks up kinds with discovery, only for the API groups that the manifests use.
// It uses no cache on disk, which could be stale.
type kindCatalog struct {
	discovery discovery.DiscoveryInterface
	openAPI   openapi3.Root
	served    map[schema.GroupVersion][]metav1.APIResource
	// declared holds the kinds whose CRDs are among the manifests.
	declared map[schema.GroupKind]metav1.APIResource
	schemas  map[schema.GroupVersionKind]*spec.Schema
}

func newKindCatalog(client discovery.DiscoveryInterface, documents []manifest.Document) *kindCatalog {
	k := &kindCatalog{
		discovery: client, openAPI: openapi3.NewRoot(cached.NewClient(client.OpenAPIV3())), served: map[schema.GroupVersion][]metav1.APIResource{},
		declared: map[schema.GroupKind]metav1.APIResource{}, schemas: map[schema.GroupVersionKind]*spec.Schema{},
	}
	for _, d := range documents {
		if d.Object.GetAPIVersion() == "apiextensions.k8s.io/v1" && d.Object.GetKind() == "CustomResourceDefinition" {
			text := func(path string) string {
				value, _, _ := unstructured.NestedString(d.Object.Object, strings.Split(path, ".")...)
				return value
			}
			k.declared[schema.GroupKind{Group: text("spec.group"), Kind: text("spec.names.kind")}] = metav1.APIResource{
				Name: text("spec.names.plural"), Namespaced: text("spec.scope") != "Cluster",
			}
		}
	}
	return k
}

func (k *kindCatalog) resourceOf(kind schema.GroupVersionKind) (resource metav1.APIResource, found bool, _ error) {
	version := kind.GroupVersion()
	if _, asked := k.served[version]; !asked && !version.Empty() {
		list, err := k.discovery.ServerResourcesForGroupVersion(version.String())
		if k.served[version] = nil; err == nil {
			k.served[version] = list.APIResources
		} else if !apierrors.IsNotFound(err) {
			return resource, false, err
		}
	}
	for _, resource := range k.served[version] {
		if resource.Kind == kind.Kind && !strings.Contains(resource.Name, "/") {
			return resource, true, nil
		}
	}
	resource, found = k.declared[kind.GroupKind()]
	return resource, found, nil
}

// schemaOf returns nil for a kind whose schema the cluster does not publish.
func (k *kindCatalog) schemaOf(kind schema.GroupVersionKind) (*spec.Schema, error) {
	if _, asked := k.schemas[kind]; !asked {
		document, err := k.openAPI.GVSpec(kind.GroupVersion())
		if _, unpublished := errors.AsType[*openapi3.GroupVersionNotFoundError](err); err != nil && !unpublished {
			return nil, err
		}
		k.schemas[kind] = apply.SchemaOf(document, kind)
	}
	return k.schemas[kind], nil
}
