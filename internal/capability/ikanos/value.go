package ikanos

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxItems limits the length of a list. That limits the size of the pod, and the work that YAML aliases can cause.
const maxItems = 100

// A value is a node of the spec with its field path. The node is nil if the field is absent.
// The parser walks nodes because decoding into structs gives errors that name no field.
// Decoding also takes quadratic time and memory on a mapping that repeats a key.
type value struct {
	node   *yaml.Node
	path   string
	faults *faults
}

type faults []string

func (f faults) err() error {
	if len(f) == 0 {
		return nil
	}
	return errors.New(strings.Join(f, "; "))
}

func (v value) refuse(format string, args ...any) {
	if fault := cmp.Or(v.path, "the spec") + " " + fmt.Sprintf(format, args...); !slices.Contains(*v.faults, fault) {
		*v.faults = append(*v.faults, fault)
	}
}

// resolved follows an alias, and returns nil for null.
func resolved(node *yaml.Node) *yaml.Node {
	if node != nil && node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	if node == nil || node.ShortTag() == "!!null" {
		return nil
	}
	return node
}

// is reports whether the value is present and of the given YAML kind. It records a fault for any other kind.
func (v value) is(kind yaml.Kind, called string) bool {
	if v.node != nil && v.node.Kind != kind {
		v.refuse("must be %s", called)
	}
	return v.node != nil && v.node.Kind == kind
}

func (v value) text() string {
	if !v.is(yaml.ScalarNode, "text") {
		return ""
	}
	return v.node.Value
}

func (v value) items() (items []value) {
	if !v.is(yaml.SequenceNode, "a list") {
		return nil
	}
	if len(v.node.Content) > maxItems {
		v.refuse("has more than %d entries", maxItems)
		return nil
	}
	for i, node := range v.node.Content {
		items = append(items, value{resolved(node), fmt.Sprintf("%s[%d]", v.path, i), v.faults})
	}
	return items
}

// members returns the entries of a section that can be a list, or a mapping from their names.
func (v value) members() (members []value) {
	if v.node == nil || v.node.Kind != yaml.MappingNode {
		return v.items()
	}
	if len(v.node.Content) > 2*maxItems {
		v.refuse("has more than %d entries", maxItems)
		return nil
	}
	for pair := range slices.Chunk(v.node.Content, 2) {
		members = append(members, value{resolved(pair[1]), fmt.Sprintf("%s.%.63s", v.path, pair[0].Value), v.faults})
	}
	return members
}

func (v value) get(key string) value {
	field := value{path: strings.TrimPrefix(v.path+"."+key, "."), faults: v.faults}
	if v.is(yaml.MappingNode, "a mapping") {
		field.node = resolved(field.find(key, v.node, map[*yaml.Node]bool{}))
	}
	return field
}

// find looks in a mapping, and then in those that it merges with <<.
func (v value) find(key string, in *yaml.Node, seen map[*yaml.Node]bool) (found *yaml.Node) {
	if in == nil || seen[in] {
		return nil
	}
	seen[in] = true
	var merged []*yaml.Node
	if in.Kind == yaml.SequenceNode {
		merged = in.Content
	}
	for i := 0; in.Kind == yaml.MappingNode && i < len(in.Content); i += 2 {
		switch name := in.Content[i]; {
		case name.Tag == "!!merge":
			merged = append(merged, in.Content[i+1])
		case name.Value != key:
		case found != nil:
			v.refuse("is given twice")
			return found
		default:
			found = in.Content[i+1]
		}
	}
	for i := 0; found == nil && i < len(merged); i++ {
		found = v.find(key, resolved(merged[i]), seen)
	}
	return found
}
