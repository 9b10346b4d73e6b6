package integration

import (
	"testing"

	"github.com/fluxcd/cli-utils/pkg/kstatus/polling"
	"github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/fluxcd/pkg/ssa"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/test/internal/sandbox"
)

// fluxApplier applies as kustomize-controller does, with its own library.
func fluxApplier(c client.Client) *ssa.ResourceManager {
	return ssa.NewResourceManager(c, polling.NewStatusPoller(c, c.RESTMapper(), polling.Options{}),
		ssa.Owner{Field: "kustomize-controller", Group: "kustomize.toolkit.fluxcd.io"})
}

func decode(t *testing.T, manifests string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := sandbox.Decode(manifests)
	require.NoError(t, err)
	return objects
}

// forceWithFlux requires that a forced apply of the first object is refused.
func forceWithFlux(t *testing.T, namespace, manifests string) error {
	t.Helper()
	obj := decode(t, manifests)[0]
	obj.SetNamespace(namespace)
	options := ssa.DefaultApplyOptions()
	options.Force = true
	_, err := fluxApplier(admin).Apply(t.Context(), obj, options)
	return err
}

// kstatus returns what Flux's health checks make of an object.
func kstatus(t *testing.T, obj client.Object) status.Status {
	t.Helper()
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	require.NoError(t, err)
	result, err := status.Compute(&unstructured.Unstructured{Object: content})
	require.NoError(t, err)
	return result.Status
}
