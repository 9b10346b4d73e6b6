package handover

import (
	"slices"

	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/value"
)

// A selection picks, from one node of an object, the fields that are listed or that an earlier file has.
type selection struct {
	// shape has every manager's fields. It stands in for the schema: it has the keys of each list,
	// and nothing below a value that is written whole.
	shape, listed *fieldpath.Set
	earlier       any
}

// pick returns the selected part of a child, or nil.
func (s selection) pick(at fieldpath.PathElement, child, earlier any) any {
	below := selection{s.shape.WithPrefix(at), s.listed.WithPrefix(at), earlier}
	switch node := child.(type) {
	case map[string]any:
		if !below.shape.Empty() {
			node = below.fields(node)
		} else if !s.listed.Members.Has(at) && earlier == nil {
			return nil
		}
		// An empty default such as resources would have the next apply remove what others put there.
		// One that the earlier file has may mean something, as emptyDir does.
		if len(node) > 0 || below.shape.Empty() && (earlier != nil || !isEmptyDefault(at)) {
			return node
		}
		return nil
	case []any:
		if !below.shape.Empty() {
			if items := below.items(node); len(items) > 0 {
				return items
			}
			return nil
		}
	}
	if s.listed.Members.Has(at) || earlier != nil && earlier != "" {
		return child
	}
	return nil
}

func isEmptyDefault(at fieldpath.PathElement) bool {
	return at.FieldName != nil && slices.Contains([]string{"resources", "securityContext", "metadata"}, *at.FieldName)
}

func (s selection) fields(node map[string]any) map[string]any {
	earlier, _ := s.earlier.(map[string]any)
	picked := map[string]any{}
	for name, child := range node {
		if part := s.pick(fieldpath.FieldNameElement(name), child, earlier[name]); part != nil {
			picked[name] = part
		}
	}
	return picked
}

func (s selection) items(list []any) (picked []any) {
	keys := slices.AppendSeq(slices.Collect(s.shape.Members.All()), s.shape.Children.All())
	earlier, _ := s.earlier.([]any)
	for _, item := range list {
		i := slices.IndexFunc(keys, func(key fieldpath.PathElement) bool { return identifies(key, item) })
		if i < 0 {
			continue
		}
		key := keys[i]
		var earlierItem any
		if j := slices.IndexFunc(earlier, func(item any) bool { return identifies(key, item) }); j >= 0 {
			earlierItem = earlier[j]
		}
		if part := s.pick(key, item, earlierItem); part != nil {
			picked = append(picked, withKey(key, part, item))
		}
	}
	return picked
}

// identifies reports whether a key is that of a list's item. A file may omit a part with a default, such as a protocol.
func identifies(key fieldpath.PathElement, item any) bool {
	if key.Value != nil {
		return value.Equals(*key.Value, value.NewValueInterface(item))
	}
	fields, isMap := item.(map[string]any)
	return isMap && key.Key != nil && !slices.ContainsFunc(*key.Key, func(part value.Field) bool {
		given, found := fields[part.Name]
		return found && !value.Equals(part.Value, value.NewValueInterface(given))
	})
}

// withKey completes the selected part of an item with the fields that identify it.
func withKey(key fieldpath.PathElement, part, item any) any {
	whole, _ := item.(map[string]any)
	if fields, isMap := part.(map[string]any); isMap && key.Key != nil {
		for _, field := range *key.Key {
			if given, found := whole[field.Name]; found {
				fields[field.Name] = given
			}
		}
	}
	return part
}

// valueAt returns what an object has at a path, or nil.
func valueAt(node any, path fieldpath.Path) any {
	for _, step := range path {
		fields, _ := node.(map[string]any)
		items, _ := node.([]any)
		if node = nil; step.FieldName != nil {
			node = fields[*step.FieldName]
		} else if i := slices.IndexFunc(items, func(item any) bool { return identifies(step, item) }); i >= 0 {
			node = items[i]
		}
	}
	return node
}
