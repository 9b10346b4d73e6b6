package manifest

import (
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/platform/safetext"
)

const mergeKey = "<<"

// Locate returns the position of a field, such as spec.policies[0].templateID.
// If the field is absent, it returns the position of the nearest parent.
func (d Document) Locate(path string) Position {
	_, line := find(d.node, path, d.Position.Line)
	return Position{d.Position.File, line}
}

func find(node *yaml.Node, path string, line int) (*yaml.Node, int) {
	node = resolved(node)
	if node.Kind == yaml.SequenceNode {
		index, rest, _ := strings.Cut(strings.TrimPrefix(path, "["), "]")
		if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(node.Content) {
			return find(node.Content[i], rest, node.Content[i].Line)
		}
		return node, line
	}
	// A key may contain dots, so choose the longest key that matches the path. If a key is repeated, choose the last.
	var key, child *yaml.Node
	var rest string
	entries := entriesOf(node)
	for i := 0; i+1 < len(entries) && path != ""; i += 2 {
		for _, step := range []string{entries[i].Value, "." + entries[i].Value, "[" + entries[i].Value + "]"} {
			after, ok := strings.CutPrefix(path, step)
			if ok && (after == "" || after[0] == '.' || after[0] == '[') && len(after) < len(path) && (key == nil || len(after) <= len(rest)) {
				key, child, rest = entries[i], entries[i+1], after
			}
		}
	}
	if key == nil {
		return node, line
	}
	return find(child, rest, key.Line)
}

// entriesOf returns a mapping's keys and values, alternating. The entries that it merges with << come first.
func entriesOf(node *yaml.Node) []*yaml.Node {
	var merged []*yaml.Node
	for i := 0; i+1 < len(node.Content); i += 2 {
		if source := resolved(node.Content[i+1]); node.Content[i].Value == mergeKey && source.Kind == yaml.MappingNode {
			merged = append(merged, entriesOf(source)...)
		}
	}
	if merged == nil {
		return node.Content
	}
	return append(merged, node.Content...)
}

// Duplicate is a key that appears again in the same mapping. Document.Object has its last value.
type Duplicate struct {
	Field           string
	Line, FirstLine int
}

// Duplicates returns the first hundred keys that are given more than once.
func (d Document) Duplicates() []Duplicate { return duplicates(nil, d.node, nil) }

func duplicates(found []Duplicate, node *yaml.Node, path *field.Path) []Duplicate {
	const maxDuplicates, maxField = 100, 1024
	first := map[string]int{}
	for i, child := range node.Content {
		switch {
		case len(found) == maxDuplicates:
			return found
		case node.Kind == yaml.SequenceNode:
			found = duplicates(found, child, path.Index(i))
		case i%2 == 1:
			found = duplicates(found, child, path.Child(node.Content[i-1].Value))
		case first[child.Value] != 0:
			name := safetext.Clip(path.Child(child.Value).String(), maxField)
			found = append(found, Duplicate{Field: name, Line: child.Line, FirstLine: first[child.Value]})
		case child.Value != mergeKey:
			first[child.Value] = child.Line
		}
	}
	return found
}
