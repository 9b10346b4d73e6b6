package change

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// maxPath is the longest path that Diff looks inside. Every field below repeats it, so a very long key or a very deep
// object would otherwise cost far more than its size.
const maxPath = 512

// Difference is one field that differs between two manifests. Before or After is nil if that manifest lacks the field.
type Difference struct {
	Path          string
	Before, After any
}

// Diff compares two manifests of a kind. It pairs the items of lists by name, and is empty only if
// the manifests are equal.
func Diff(kind string, before, after map[string]any) []Difference {
	return diff(kind, "", before, after)
}

func diff(kind, path string, before, after any) []Difference {
	if reflect.DeepEqual(before, after) {
		return nil
	}
	var found []Difference
	if _, whole := named(kind, Difference{path, before, after}); !whole && len(path) <= maxPath {
		old, oldOK := children(path, before)
		current, currentOK := children(path, after)
		if oldOK && currentOK {
			either := maps.Clone(old)
			maps.Copy(either, current)
			for _, child := range slices.Sorted(maps.Keys(either)) {
				found = append(found, diff(kind, child, old[child], current[child])...)
			}
		}
	}
	// When a list item is added or removed, report only its other fields. Its name is already in their paths.
	if len(found) > 1 && strings.HasSuffix(path, "]") {
		found = slices.DeleteFunc(found, func(d Difference) bool { return d.Path == path+".name" })
	}
	if len(found) == 0 {
		return []Difference{{path, before, after}}
	}
	return found
}

// children returns the parts of an object, or of a list of named items, by their paths.
func children(path string, node any) (map[string]any, bool) {
	parts := map[string]any{}
	switch value := node.(type) {
	case nil:
	case map[string]any:
		for key, child := range value {
			parts[childPath(path, key)] = child
		}
	case []any:
		for _, item := range value {
			fields, _ := item.(map[string]any)
			name, _ := fields["name"].(string)
			if _, repeated := parts[path+"["+name+"]"]; name == "" || repeated {
				return nil, false
			}
			parts[path+"["+name+"]"] = item
		}
	default:
		return nil, false
	}
	return parts, true
}

func childPath(path, key string) string {
	switch parent := path[strings.LastIndex(path, ".")+1:]; {
	case path == "":
		return key
	case slices.Contains([]string{"data", "binaryData", "labels", "annotations"}, parent) || strings.ContainsAny(key, ".[]"):
		return path + "[" + key + "]"
	default:
		return path + "." + key
	}
}

// Text formats a value of a Difference for display.
func Text(value any) string {
	if text, ok := value.(string); ok || value == nil {
		return text
	}
	encoded, _ := json.Marshal(value) // It was decoded from JSON.
	return string(encoded)
}
