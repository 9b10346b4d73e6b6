// Package olm completes an install by the Operator Lifecycle Manager, whose bundles cannot carry an
// admission policy or a FlowSchema, and whose APIServices rank below the CRDs.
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

// Setup is the part of the chart that a bundle leaves to the controllers.
type Setup struct {
	// ConfigMap holds a cluster-scoped object under each key.
	Namespace, ConfigMap string
	// Deployment is the controllers' own.
	Deployment string
	// Owner names the ClusterRole among the objects that owns the others, and the plans' policies.
	Owner string
}

// Apply creates or updates the objects. It labels the owner as the ClusterServiceVersion's, so OLM
// deletes it on uninstalling, and the garbage collector deletes the rest with Telark already gone.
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
		// By way of JSON, where a namespace such as 123 stays text.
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

// claim takes the version from the Deployment and not from the pod. An old pod that restarted during an
// upgrade would otherwise hand the owner, and so every freeze, to the version that is about to be deleted.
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

// apply has a field manager of its own, so it leaves the CA bundles that the two programs set.
// RBAC can limit an apply to named objects, as it cannot a create.
func apply(ctx context.Context, c client.Client, object *unstructured.Unstructured) error {
	if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("telark-olm-setup"), client.ForceOwnership); err != nil {
		return fmt.Errorf("applying the %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return nil
}
