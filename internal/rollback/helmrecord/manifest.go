package helmrecord

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/telark/apiserver/internal/inventory"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// A document is one object of a release's manifest. One that has only comments has no ref.
type document struct {
	ref     v1alpha1.ResourceRef
	text    string
	content map[string]any
}

type manifest []document

func parseManifest(record *Record) (manifest, error) {
	var m manifest
	for reader := yaml.NewYAMLReader(bufio.NewReader(strings.NewReader(record.Manifest))); ; {
		text, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return m, nil
		}
		d := document{text: strings.TrimPrefix(string(text), "---\n")}
		if err != nil || yaml.Unmarshal(text, &d.content) != nil {
			return nil, ErrUnreadable
		}
		if d.content != nil {
			d.ref = inventory.RefOf(&unstructured.Unstructured{Object: d.content})
			d.ref.Namespace = cmp.Or(d.ref.Namespace, record.Namespace)
		}
		m = append(m, d)
	}
}

func (m manifest) index(ref v1alpha1.ResourceRef) int {
	return slices.IndexFunc(m, func(d document) bool { return d.ref == ref })
}

func (m manifest) find(ref v1alpha1.ResourceRef) (document, bool) {
	if i := m.index(ref); i >= 0 {
		return m[i], true
	}
	return document{}, false
}

// with replaces an object's document, or adds it.
func (m manifest) with(d document) manifest {
	if i := m.index(d.ref); i >= 0 {
		return slices.Concat(m[:i], manifest{d}, m[i+1:])
	}
	return append(slices.Clip(m), d)
}

func (m manifest) String() string {
	var text strings.Builder
	for _, d := range m {
		text.WriteString("---\n" + d.text)
	}
	return text.String()
}

// has reports whether the manifest has a document but for its labels, which change with each version of a chart.
func (m manifest) has(d document) bool {
	unlabelled := func(d document) map[string]any {
		obj := (&unstructured.Unstructured{Object: d.content}).DeepCopy()
		obj.SetLabels(nil)
		return obj.Object
	}
	own, found := m.find(d.ref)
	return d.content == nil || found && reflect.DeepEqual(unlabelled(own), unlabelled(d))
}
