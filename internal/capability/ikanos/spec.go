// Package ikanos reads the few fields of the engine's spec that the Kubernetes objects depend on.
// It ignores all other fields, so the rest of the format may change.
package ikanos

import (
	"bytes"
	"cmp"
	"errors"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// Spec is the structure of an ikanos spec.
type Spec struct {
	Display, Description, Tier string
	Ports                      []Port
	// Consumed lists the upstream APIs that the engine calls, by their ikanos namespace (not a Kubernetes namespace).
	Consumed []string
	// Binds come from Secrets, and Imports from a ConfigMap. No path is listed twice.
	Binds, Imports []File
}

// Parse returns what it could read, and every fault that it found.
// An entry of capability.exposes can be an import, whose port is left out unless imported has its file.
// A caller therefore parses once to learn the Imports, and again with their content.
func Parse(text []byte, imported map[File][]byte) (Spec, error) {
	document, err := onlyDocument(text)
	if err != nil {
		return Spec{}, err
	}
	root := value{node: document, faults: &faults{}}
	info, capability := root.get("info"), root.get("capability")
	spec := Spec{
		Display:     info.get("display").text(),
		Description: info.get("description").text(),
		Tier:        info.get("labels").get(v1alpha3.TierLabel).text(),
		Ports:       readPorts(capability.get("exposes"), imported),
		Binds:       readBinds(root.get("binds")),
		Imports:     readImports(capability),
	}
	for _, entry := range capability.get("consumes").items() {
		if namespace := cmp.Or(entry.get("namespace").text(), entry.get("import").text()); namespace != "" {
			spec.Consumed = append(spec.Consumed, namespace)
		}
	}
	return spec, root.faults.err()
}

func onlyDocument(text []byte) (*yaml.Node, error) {
	var found *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF) && found == nil:
			return nil, errors.New("the spec is empty")
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case resolved(document.Content[0]) == nil:
		case found != nil:
			return nil, errors.New("the spec has more than one YAML document")
		default:
			found = document.Content[0]
		}
	}
}
