// Package yamlsize measures YAML and JSON before they are decoded. A decoded value takes hundreds of bytes however
// short it is in the text, so the length of a text says little about the memory that it needs.
package yamlsize

import (
	"errors"
	"fmt"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// MaxDepth is how deeply a document may be nested.
const MaxDepth = 100

// The errors of Size.Add.
var (
	ErrTooDeep = fmt.Errorf("is nested more than %d levels deep", MaxDepth)
	ErrExpands = errors.New("has aliases that expand too far")
)

// Estimate guesses the number of values in a text by counting the punctuation that can introduce one.
// A text has at most three times as many. It can have far fewer, because punctuation inside strings counts too.
func Estimate(text []byte) int {
	count := 0
	for i, c := range text {
		switch c {
		case ',', '[', '{':
			count++
		case ':', '-', '?':
			if i+1 == len(text) || text[i+1] <= ' ' || text[i+1] >= utf8.RuneSelf {
				count++
			}
		}
	}
	return count
}

// Size is the size of YAML with its aliases expanded. Keys count as values.
type Size struct{ Bytes, Values int }

// Add measures a tree. It follows aliases without expanding them, and stops once the size is over maxBytes.
func (s *Size) Add(node *yaml.Node, maxBytes int) error { return s.add(node, maxBytes, 0) }

func (s *Size) add(node *yaml.Node, maxBytes, depth int) error {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	s.Values++
	s.Bytes += len(node.Value) + 1
	switch {
	case s.Bytes > maxBytes:
		return ErrExpands
	case depth > MaxDepth:
		return ErrTooDeep
	}
	for _, child := range node.Content {
		if err := s.add(child, maxBytes, depth+1); err != nil {
			return err
		}
	}
	return nil
}
