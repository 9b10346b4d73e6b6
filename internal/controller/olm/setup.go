// Package olm completes an install by the Operator Lifecycle Manager (OLM). An OLM bundle cannot contain an admission
// policy or a FlowSchema. OLM would also give the APIService a lower priority than the CRDs.
package olm

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

const (
	// OLM marks what belongs to a ClusterServiceVersion with these labels.
	versionLabel   = "olm.owner"
	kindLabel      = "olm.owner.kind"
	namespaceLabel = "olm.owner.namespace"

	// anyNamespace stands for the release namespace in a bundle.
	anyNamespace = "$(POD_NAMESPACE)"
)

// Setup applies the chart's objects that an OLM bundle cannot install.
type Setup struct {
	// ConfigMap names a ConfigMap that has the manifest of one cluster-scoped object under each key.
	Namespace, ConfigMap string
	// Deployment is the name of the controllers' own Deployment.
	Deployment string
	// Owner names a ClusterRole among those objects. It owns the other objects, and the plans' policies.
	Owner string
}

// Apply creates or updates the objects. It labels the owner as part of the ClusterServiceVersion, so that OLM deletes
// the owner on uninstall. The garbage collector then deletes the rest, which works without Telark running.
func (s Setup) Apply(ctx context.Context, c client.Client) error {
	objects, err := s.read(ctx, c)
	if err != nil {
		return fmt.Errorf("reading the ConfigMap %s: %w", s.ConfigMap, err)
	}
	i := slices.IndexFunc(objects, func(o *unstructured.Unstructured) bool { return o.GetKind() == "ClusterRole" && o.GetName() == s.Owner })
	if i < 0 {
		return fmt.Errorf("the ConfigMap %s lacks the ClusterRole %s", s.ConfigMap, s.Owner)
	}
	owner := objects[i]
	if err := s.claim(ctx, c, owner); err != nil {
		return err
	}
	for _, object := range slices.Delete(objects, i, i+1) {
		object.SetOwnerReferences([]metav1.OwnerReference{{APIVersion: owner.GetAPIVersion(), Kind: owner.GetKind(), Name: owner.GetName(), UID: owner.GetUID()}})
		if err := apply(ctx, c, object); err != nil {
			return err
		}
	}
	return nil
}

func (s Setup) read(ctx context.Context, c client.Reader) ([]*unstructured.Unstructured, error) {
	var source corev1.ConfigMap
	if err := c.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: s.ConfigMap}, &source); err != nil {
		return nil, err
	}
	var objects []*unstructured.Unstructured
	for _, key := range slices.Sorted(maps.Keys(source.Data)) {
		// Substitute the namespace in JSON and not in YAML, so that a namespace such as 123 stays a string.
		encoded, err := yaml.YAMLToJSON([]byte(source.Data[key]))
		object := &unstructured.Unstructured{}
		if err == nil {
			err = json.Unmarshal([]byte(strings.ReplaceAll(string(encoded), anyNamespace, s.Namespace)), object)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		objects = append(objects, object)
	}
	return objects, nil
}

// claim labels the owner with the current ClusterServiceVersion. It reads that from the Deployment and not from the
// pod. Otherwise an old pod that restarts during an upgrade would label the owner with the old version. OLM would then
// delete the owner with that version, and every freeze with it.
func (s Setup) claim(ctx context.Context, c client.Client, owner *unstructured.Unstructured) error {
	var (
		deployment appsv1.Deployment
		existing   rbacv1.ClusterRole
	)
	if err := c.Get(ctx, client.ObjectKey{Namespace: s.Namespace, Name: s.Deployment}, &deployment); err != nil {
		return fmt.Errorf("finding the ClusterServiceVersion: %w", err)
	}
	version := deployment.Labels[versionLabel]
	if version == "" {
		return fmt.Errorf("the Deployment %s has no label %s: OLM did not install it, and would not clean up after it", s.Deployment, versionLabel)
	}
	if err := c.Get(ctx, client.ObjectKey{Name: s.Owner}, &existing); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("looking for another install: %w", err)
	} else if err == nil && existing.Labels[namespaceLabel] != s.Namespace {
		return fmt.Errorf("the ClusterRole %s belongs to another install of Telark, and a cluster can have only one; uninstall that first", s.Owner)
	}
	owner.SetLabels(labels.Merge(owner.GetLabels(), labels.Set{versionLabel: version, kindLabel: "ClusterServiceVersion", namespaceLabel: s.Namespace}))
	return apply(ctx, c, owner)
}

// apply uses its own field manager, so it keeps the CA bundles that the API server and the controllers set.
// It uses server-side apply because RBAC can restrict that by resource name, and cannot restrict a create.
func apply(ctx context.Context, c client.Client, object *unstructured.Unstructured) error {
	if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("telark-olm-setup"), client.ForceOwnership); err != nil {
		return fmt.Errorf("applying the %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return nil
}
