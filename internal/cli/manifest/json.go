package manifest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
	kubejson "k8s.io/apimachinery/pkg/util/json"
)

// json reads a stream of values. The YAML parser would refuse that, and some of JSON's escapes.
func (p *parser) json(text []byte, line int) ([]value, error) {
	s := &jsonScanner{Decoder: json.NewDecoder(bytes.NewReader(text)), text: text, line: line}
	s.UseNumber()
	var values []value
	for len(bytes.TrimSpace(text[s.offset:])) > 0 {
		start := s.offset
		node, err := s.node(0)
		v := value{node: node}
		if err == nil {
			err = kubejson.Unmarshal(text[start:s.offset], &v.content)
		}
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil && !errors.Is(err, errTooDeep) {
			err = fmt.Errorf("is not valid JSON: %w", err)
		}
		if err != nil {
			return nil, p.errorAt(s.line, err)
		}
		values = append(values, v)
	}
	return values, nil
}

// A jsonScanner knows the line of the last token.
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
	return token, err
}

// node returns the shape of the next value, with its keys and lines.
func (s *jsonScanner) node(depth int) (*yaml.Node, error) {
	if depth > maxDepth {
		return nil, errTooDeep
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
