package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/telark/apiserver/internal/cli/apply"
	"github.com/telark/apiserver/internal/cli/manifest"
)

const parallelReads = 8

// A placedManifest is a manifest with its resolved resource and namespace, and its live object.
type placedManifest struct {
	manifest.Document
	resource schema.GroupVersionResource
	// live is nil if there is no such object, or the caller may not read it.
	live   *unstructured.Unstructured
	hidden bool
	schema *spec.Schema
}

func (c *canI) readTargets(ctx context.Context, documents []manifest.Document) ([]placedManifest, error) {
	config, err := c.config()
	if err != nil {
		return nil, err
	}
	discoverer, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	kinds := newKindCatalog(discoverer, documents)
	targets, err := c.place(documents, kinds)
	if err != nil {
		return nil, err
	}
	if err := readLive(ctx, config, targets); err != nil {
		return nil, err
	}
	for i, t := range targets {
		if t.live != nil && !c.deletes && !apply.BuiltIn(t.Object) {
			if targets[i].schema, err = kinds.schemaOf(t.Object.GroupVersionKind()); err != nil {
				return nil, err
			}
		}
	}
	return targets, nil
}

// place finds each manifest's resource and namespace.
func (c *canI) place(documents []manifest.Document, kinds *kindCatalog) ([]placedManifest, error) {
	ofContext, _, err := c.kubeconfig.ToRawKubeConfigLoader().Namespace()
	if err != nil {
		return nil, err
	}
	var (
		targets  []placedManifest
		problems []error
	)
	for _, d := range documents {
		kind := d.Object.GroupVersionKind()
		resource, found, err := kinds.resourceOf(kind)
		if err != nil {
			return nil, err
		}
		path, problem := c.problemOf(d.Object, resource)
		if !found {
			path, problem = "kind", fmt.Sprintf("the cluster serves no %s in %s, and its CRD is not among the files", d.Object.GetKind(), d.Object.GetAPIVersion())
			if strings.HasSuffix(kind.Group, "kustomize.config.k8s.io") {
				problem = "a kustomization is no manifest; pipe the output of kubectl kustomize into -f -"
			}
		}
		if problem != "" {
			problems = append(problems, fmt.Errorf("%s: %s: %s", d.Locate(path), path, problem))
			continue
		}
		if d.Object.SetNamespace(cmp.Or(d.Object.GetNamespace(), c.manifestNamespace, ofContext)); !resource.Namespaced {
			d.Object.SetNamespace("")
		}
		targets = append(targets, placedManifest{Document: d, resource: kind.GroupVersion().WithResource(resource.Name)})
	}
	if len(problems) > 0 {
		return nil, c.unreadable(errors.Join(problems...))
	}
	return targets, nil
}

func (c *canI) problemOf(obj *unstructured.Unstructured, resource metav1.APIResource) (path, problem string) {
	namespace, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "metadata", "namespace")
	switch own := obj.GetNamespace(); {
	case obj.GetName() == "" && (c.deletes || obj.GetGenerateName() == ""):
		return "metadata.name", "is missing, or is not text"
	case len(rest.IsValidPathSegmentName(obj.GetName())) > 0:
		return "metadata.name", "is not the name of an object"
	case !resource.Namespaced:
	case namespace != nil && namespace != own || len(rest.IsValidPathSegmentName(own)) > 0:
		return "metadata.namespace", "is not the name of a namespace"
	case own != "" && c.manifestNamespace != "" && own != c.manifestNamespace:
		return "metadata.namespace", fmt.Sprintf("is %q, but -n says %q; kubectl apply refuses that too", own, c.manifestNamespace)
	}
	return "", ""
}

func readLive(ctx context.Context, config *rest.Config, targets []placedManifest) error {
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return err
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(parallelReads)
	for i := range targets {
		if t := &targets[i]; t.Object.GetName() != "" {
			reads.Go(func() error {
				live, err := client.Resource(t.resource).Namespace(t.Object.GetNamespace()).Get(ctx, t.Object.GetName(), metav1.GetOptions{})
				if t.hidden = apierrors.IsForbidden(err); t.hidden || apierrors.IsNotFound(err) {
					return nil
				}
				t.live = live
				return err
			})
		}
	}
	return reads.Wait()
}
