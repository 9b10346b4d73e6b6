package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Install applies what the charts render with the given values file, if any, and deletes what they
// no longer do. Running programs keep their arguments.
func (s *Sandbox) Install(ctx context.Context, values string) error {
	objects, err := s.render(ctx, values)
	if err != nil {
		return err
	}
	var applied []client.Object
	for _, obj := range objects {
		if obj.GetKind() == "Service" {
			// Nothing listens on a ClusterIP here, and the sandbox dials nothing but loopback.
			obj.Object["spec"] = map[string]any{"type": "ExternalName", "externalName": "localhost"}
		}
		if err := s.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj), client.FieldOwner("helm"), client.ForceOwnership); err != nil {
			return fmt.Errorf("applying %s %s: %w", obj.GetKind(), obj.GetName(), err)
		}
		applied = append(applied, obj)
	}
	for _, old := range s.installed {
		if !slices.ContainsFunc(applied, func(obj client.Object) bool {
			return obj.GetName() == old.GetName() && obj.GetObjectKind().GroupVersionKind() == old.GetObjectKind().GroupVersionKind()
		}) {
			err = errors.Join(err, client.IgnoreNotFound(s.client.Delete(ctx, old)))
		}
	}
	s.installed = applied
	return err
}

func (s *Sandbox) render(ctx context.Context, values string) ([]*unstructured.Unstructured, error) {
	overrides := []string{"--set", "apiserver.port=" + s.ports.apiserver, "--set", "controllers.observerPort=" + s.ports.observer}
	if values != "" {
		overrides = append(overrides, "--values", values)
	}
	manifests := "{apiVersion: v1, kind: Namespace, metadata: {name: " + Namespace + "}}"
	for _, chart := range [][]string{{"telark-crds"}, append([]string{"telark"}, overrides...)} {
		rendered, err := s.output(ctx, s.tools["helm"], slices.Concat(
			[]string{"template", chart[0], filepath.Join(s.Root, "charts", chart[0]), "--namespace", Namespace}, chart[1:])...)
		if err != nil {
			return nil, err
		}
		manifests += "\n---\n" + rendered
	}
	return Decode(manifests)
}

// Decode reads a stream of YAML documents.
func Decode(manifests string) ([]*unstructured.Unstructured, error) {
	var objects []*unstructured.Unstructured
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(manifests)); ; {
		var obj *unstructured.Unstructured
		switch err := decoder.Decode(&obj); {
		case errors.Is(err, io.EOF):
			return objects, nil
		case err != nil:
			return nil, err
		case obj != nil:
			objects = append(objects, obj)
		}
	}
}
