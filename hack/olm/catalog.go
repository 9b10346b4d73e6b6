package main

import (
	"errors"
	"strings"

	operatorsv1 "github.com/operator-framework/api/pkg/operators/v1"
	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// blob is one document of a file-based catalog.
// Its Go types are in operator-registry, which is too large a dependency for three documents.
type blob map[string]any

func (b *bundle) image(name string) string {
	return b.registry + "/" + name + ":" + b.csv.Spec.Version.String()
}

func (b *bundle) addCatalogTo(f files) error {
	spec := b.csv.Spec
	properties := []blob{{"type": "olm.package", "value": blob{"packageName": packageName, "version": spec.Version.String()}}}
	// The catalog lists the CRDs without their descriptors.
	var crds v1alpha1.CustomResourceDefinitions
	for _, crd := range spec.CustomResourceDefinitions.Owned {
		_, group, _ := strings.Cut(crd.Name, ".")
		properties = append(properties, blob{"type": "olm.gvk", "value": blob{"group": group, "version": crd.Version, "kind": crd.Kind}})
		crd.SpecDescriptors, crd.StatusDescriptors = nil, nil
		crds.Owned = append(crds.Owned, crd)
	}
	properties = append(properties, blob{"type": "olm.csv.metadata", "value": blob{
		"annotations": b.csv.Annotations, "crdDescriptions": crds, "description": spec.Description, "displayName": spec.DisplayName,
		"installModes": spec.InstallModes, "keywords": spec.Keywords, "maturity": spec.Maturity, "minKubeVersion": spec.MinKubeVersion,
		"provider": spec.Provider,
	}})
	return f.add("catalog/telark/catalog.yaml",
		blob{"schema": "olm.package", "name": packageName, "defaultChannel": channel, "description": b.csv.Annotations["description"]},
		blob{"schema": "olm.channel", "package": packageName, "name": channel, "entries": []blob{{"name": b.csv.Name, "skipRange": b.csv.Annotations[skipRange]}}},
		blob{
			"schema": "olm.bundle", "package": packageName, "name": b.csv.Name, "image": b.image("bundle"), "properties": properties,
			"relatedImages": append([]v1alpha1.RelatedImage{{Name: "bundle", Image: b.image("bundle")}}, spec.RelatedImages...),
		},
	)
}

// addInstallTo writes the objects with which OLM installs Telark from the catalog.
func (b *bundle) addInstallTo(f files) (err error) {
	const namespace = "telark"
	meta := metav1.ObjectMeta{Name: packageName, Namespace: namespace}
	for _, value := range []any{
		corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: metav1.ObjectMeta{Name: namespace}},
		v1alpha1.CatalogSource{
			TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.CatalogSourceCRDAPIVersion, Kind: v1alpha1.CatalogSourceKind}, ObjectMeta: meta,
			Spec: v1alpha1.CatalogSourceSpec{
				SourceType: v1alpha1.SourceTypeGrpc, Image: b.image("catalog"), DisplayName: b.csv.Spec.DisplayName,
				GrpcPodConfig: &v1alpha1.GrpcPodConfig{SecurityContextConfig: v1alpha1.Restricted},
			},
		},
		operatorsv1.OperatorGroup{
			TypeMeta: metav1.TypeMeta{APIVersion: operatorsv1.GroupVersion.String(), Kind: operatorsv1.OperatorGroupKind}, ObjectMeta: meta,
			Spec: operatorsv1.OperatorGroupSpec{TargetNamespaces: []string{namespace}},
		},
		v1alpha1.Subscription{
			TypeMeta: metav1.TypeMeta{APIVersion: v1alpha1.SubscriptionCRDAPIVersion, Kind: v1alpha1.SubscriptionKind}, ObjectMeta: meta,
			Spec: &v1alpha1.SubscriptionSpec{
				Package: packageName, Channel: channel, CatalogSource: packageName, CatalogSourceNamespace: namespace,
				InstallPlanApproval: v1alpha1.ApprovalAutomatic,
			},
		},
	} {
		o, encodeErr := authored(value)
		if encodeErr != nil {
			return encodeErr
		}
		// OLM's Go types encode an absent icon as an empty one.
		unstructured.RemoveNestedField(o.Object, "spec", "icon")
		err = errors.Join(err, f.add("install.yaml", o))
	}
	return err
}
