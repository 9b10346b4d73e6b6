package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"

	"github.com/telark/apiserver/internal/platform/yamlsize"
)

// jsonNodes returns the node tree of each JSON value. The YAML parser would refuse a stream of
// values, and some of JSON's escapes.
func (p *parser) jsonNodes(text []byte, line int) ([]*yaml.Node, error) {
	s := &jsonScanner{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: line}
	s.UseNumber()
	var nodes []*yaml.Node
	for len(bytes.TrimSpace(text[s.offset:])) > 0 {
		node, err := s.node(0)
		if err != nil {
			return nil, p.errorAt(s.line, err)
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}

// A jsonScanner tracks the line of the last token that it read.
type jsonScanner struct {
	*json.Decoder
	text   []byte
	offset int64
	line   int
}

func (s *jsonScanner) next() (json.Token, error) {
	token, err := s.Token()
	s.line += bytes.Count(s.text[s.offset:s.InputOffset()], []byte("\n"))
	s.offset = s.InputOffset()
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err != nil {
		return nil, fmt.Errorf("is not valid JSON: %w", err)
	}
	return token, nil
}

// node returns the tree of the next value, with its keys and their lines.
func (s *jsonScanner) node(depth int) (*yaml.Node, error) {
	if depth > yamlsize.MaxDepth {
		return nil, yamlsize.ErrTooDeep
	}
	token, err := s.next()
	node := &yaml.Node{Kind: yaml.ScalarNode, Line: s.line}
	switch token {
	case json.Delim('{'):
		node.Kind = yaml.MappingNode
	case json.Delim('['):
		node.Kind = yaml.SequenceNode
	default:
		node.Value, _ = token.(string)
		return node, err
	}
	for s.More() {
		child, err := s.node(depth + 1)
		if err != nil {
			return nil, err
		}
		node.Content = append(node.Content, child)
	}
	_, err = s.next()
	return node, err
}
