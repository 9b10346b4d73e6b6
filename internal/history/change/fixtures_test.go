package change

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/inventory"
)

var start = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

// mapping reads the fields of a YAML mapping, without the outer braces.
func mapping(t *testing.T, fields string) (content map[string]any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, "{%s}", fields), &content))
	return content
}

// object parses one in the namespace shop. A kind that is not of the inventory is a custom one.
func object(t *testing.T, kind, name, fields string) *inventory.Object {
	t.Helper()
	manifest := &unstructured.Unstructured{Object: mapping(t, fields)}
	manifest.SetAPIVersion("example.com/v1")
	if listed, ok := inventory.KindNamed(kind); ok {
		manifest.SetAPIVersion(listed.GroupVersion().String())
	}
	manifest.SetKind(kind)
	manifest.SetNamespace("shop")
	manifest.SetName(name)
	o, err := inventory.Parser{}.ParseManifest(manifest)
	require.NoError(t, err)
	return o
}

func updated(t *testing.T, kind, before, after string) Delta {
	t.Helper()
	return deltaOf(object(t, kind, "web", before), object(t, kind, "web", after))
}

func added(o *inventory.Object) Delta   { return Delta{Ref: o.Ref(), After: o} }
func deleted(o *inventory.Object) Delta { return Delta{Ref: o.Ref(), Was: o.Fingerprint(), Before: o} }

func left(o *inventory.Object) Delta {
	d := deleted(o)
	d.Left = true
	return d
}

func (d Delta) by(user string, forbiddenBy ...string) Delta {
	d.Author = Author{User: user, Plans: forbiddenBy}
	return d
}

func pod(spec string) string      { return "spec: {template: {spec: {" + spec + "}}}" }
func running(image string) string { return pod("containers: [{name: server, image: '" + image + "'}]") }
