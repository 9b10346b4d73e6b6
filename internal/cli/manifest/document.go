package manifest

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// Position is a line of a file.
type Position struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Position) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Document is one object, which has an apiVersion and a kind.
type Document struct {
	// Position is where it starts.
	Position Position
	Object   *unstructured.Unstructured

	node *yaml.Node
}

func (p *parser) add(value any, node *yaml.Node) error {
	if value == nil {
		return nil
	}
	content, ok := value.(map[string]any)
	if !ok {
		return p.errorAt(node.Line, errors.New("is not a Kubernetes object, with apiVersion and kind; several go in documents of their own, or in a List"))
	}
	d := Document{Position: Position{p.file, node.Line}, Object: &unstructured.Unstructured{Object: content}, node: node}
	if d.Object.GetAPIVersion() == "" {
		return p.errorAt(d.Locate("apiVersion").Line, errors.New("apiVersion: is missing, or is not text"))
	}
	if d.Object.GetKind() == "" {
		return p.errorAt(d.Locate("kind").Line, errors.New("kind: is missing, or is not text"))
	}
	if _, listed := content["items"]; d.Object.GetKind() == "List" || listed && strings.HasSuffix(d.Object.GetKind(), "List") {
		return p.addItems(d)
	}
	if p.keep == nil || p.keep(d) {
		p.documents = append(p.documents, d)
	} else {
		p.skipped++
	}
	return nil
}

func (p *parser) addItems(list Document) error {
	content, listed := list.Object.Object["items"]
	items, ok := content.([]any)
	if !listed || !ok && content != nil {
		return p.errorAt(list.Locate("items").Line, errors.New("items: must be a list of objects"))
	}
	nodes, _ := find(list.node, "items", 0)
	for i, item := range items {
		// The API leaves the kind out of the items of a typed list.
		if object, ok := item.(map[string]any); ok && object["kind"] == nil && object["apiVersion"] == nil {
			object["apiVersion"], object["kind"] = list.Object.GetAPIVersion(), strings.TrimSuffix(list.Object.GetKind(), "List")
		}
		node, _ := find(nodes, fmt.Sprintf("[%d]", i), 0)
		if err := p.add(item, node); err != nil {
			return err
		}
	}
	return nil
}
