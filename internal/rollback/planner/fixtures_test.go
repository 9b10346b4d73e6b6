package planner

import (
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/inventory"
)

// object reads the fields of an object of the kind. It is called web, unless the fields have a name.
func object(t *testing.T, kindName, fields string) (inventory.Kind, client.Object) {
	t.Helper()
	kind, listed := inventory.KindNamed(kindName)
	require.True(t, listed, kindName)
	encoded, err := yaml.YAMLToJSON([]byte("{apiVersion: " + kind.GroupVersion().String() + ", kind: " + kindName + ", " + fields + "}"))
	require.NoError(t, err, fields)
	decoded, err := kind.Decode(encoded)
	require.NoError(t, err)
	obj := decoded.(client.Object)
	if obj.SetNamespace("shop"); obj.GetName() == "" {
		obj.SetName("web")
	}
	return kind, obj
}

func manifestOf(t *testing.T, kindName, fields string) *unstructured.Unstructured {
	t.Helper()
	manifest, err := inventory.Manifest(object(t, kindName, fields))
	require.NoError(t, err)
	return manifest
}

// stepOf returns an undecided step. An empty side does not exist.
func stepOf(t *testing.T, kindName, stored, live string) Step {
	t.Helper()
	var step Step
	if stored != "" {
		var then client.Object
		step.Kind, then = object(t, kindName, stored)
		step.Stored, step.Writers = manifestOf(t, kindName, stored), inventory.WritersOf(then)
		step.Ref = inventory.RefOf(step.Stored)
	}
	if live != "" {
		step.Kind, step.Live = object(t, kindName, live)
		step.Current = manifestOf(t, kindName, live)
		step.Ref = inventory.RefOf(step.Current)
	}
	return step
}

// owns returns the managedFields in which a manager has the fields.
func owns(manager, fields string) string {
	return "managedFields: [{manager: " + manager + ", operation: Update, fieldsV1: " + fields + "}]"
}
