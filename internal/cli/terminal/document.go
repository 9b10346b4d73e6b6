package terminal

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/internal/platform/safetext"
)

// JSON prints a value as JSON, in which unsafe characters are escaped.
func (p *Printer) JSON(value any) error {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	_, err = p.Write(append(escaped(encoded), '\n'))
	return err
}

// YAML prints a value as YAML, in which unsafe characters are escaped.
func (p *Printer) YAML(value any) error {
	document, err := MarshalYAML(value)
	if err == nil {
		_, err = p.Write(document)
	}
	return err
}

// MarshalYAML returns what Printer.YAML prints.
func MarshalYAML(value any) ([]byte, error) {
	encoded, err := json.Marshal(value)
	if err == nil {
		encoded, err = yaml.JSONToYAML(escaped(encoded))
	}
	var document yamlv3.Node
	if err == nil {
		err = yamlv3.Unmarshal(encoded, &document)
	}
	if err != nil {
		return nil, err
	}
	quoteUnsafe(&document)
	var quoted bytes.Buffer
	encoder := yamlv3.NewEncoder(&quoted)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err = errors.Join(encoder.Encode(&document), encoder.Close())
	return escaped(quoted.Bytes()), err
}

// quoteUnsafe puts values with unsafe characters in double quotes, the only YAML style that has escapes.
func quoteUnsafe(node *yamlv3.Node) {
	if strings.ContainsFunc(node.Value, safetext.Unsafe) {
		node.Style = yamlv3.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteUnsafe(child)
	}
}

// escaped replaces unsafe characters with \u escapes, except for newlines. They must all be inside double quotes.
func escaped(document []byte) []byte {
	safe := make([]byte, 0, len(document))
	for _, r := range string(document) {
		if r != '\n' && safetext.Unsafe(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = append(safe, string(r)...)
		}
	}
	return safe
}
