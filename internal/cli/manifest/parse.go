package manifest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	kubejson "k8s.io/apimachinery/pkg/util/json"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/telark/apiserver/internal/platform/yamlsize"
)

const (
	// maxBytes limits each file, both as it is and with its YAML aliases expanded.
	maxBytes = 16 << 20
	// maxValues limits the keys and values that are in memory: those of the objects kept from all files, and
	// those of the document that is being read. Each takes some hundred bytes.
	maxValues = 600_000
)

var (
	errTooLarge  = fmt.Errorf("is larger than %d MiB; split it", maxBytes>>20)
	errTooMany   = fmt.Errorf("brings the input to more than %d keys and values; split this document, or read fewer files at once", maxValues)
	errAliases   = fmt.Errorf("has aliases that expand to more than %d MiB", maxBytes>>20)
	errEncoding  = errors.New("is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8")
	errSeparator = errors.New("a document must start on the line after its ---")
)

// A parser reads files, one after another.
type parser struct {
	// keep selects the documents. Nil selects all.
	keep      func(Document) bool
	documents []Document
	skipped   int
	// keptValues counts the keys and values that the documents hold on to.
	keptValues int

	file string
	// size is that of the file as far as it has been read, with its aliases expanded.
	size yamlsize.Size
}

// Parse returns the objects in one file, with each List replaced by its items.
func Parse(file string, r io.Reader) ([]Document, error) {
	p := &parser{}
	if err := p.parse(file, r); err != nil {
		return nil, err
	}
	return p.documents, nil
}

func (p *parser) parse(file string, r io.Reader) error {
	p.file, p.size = file, yamlsize.Size{}
	text, err := p.text(r)
	if err != nil {
		return err
	}
	// YAMLReader drops a last line that fills its buffer exactly, so this buffer is larger than the file.
	unread := bufio.NewReaderSize(strings.NewReader(text), len(text)+1)
	sections := kubeyaml.NewYAMLReader(unread)
	for line := 1; ; line++ {
		section, err := sections.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			consumed := strings.TrimSuffix(text[:len(text)-unread.Buffered()], "\n")
			return p.errorAt(1+strings.Count(consumed, "\n"), errSeparator)
		}
		// YAMLReader keeps a --- line that ends no document.
		if bytes.HasPrefix(section, []byte("---")) {
			_, section, _ = bytes.Cut(section, []byte("\n"))
			line++
		}
		if err := p.decode(section, line); err != nil {
			return err
		}
		line += bytes.Count(section, []byte("\n"))
	}
}

func (p *parser) errorAt(line int, err error) error {
	return fmt.Errorf("%s: %w", Position{p.file, line}, err)
}

func (p *parser) text(r io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err != nil {
		return "", inFile(p.file, err)
	}
	if len(raw) > maxBytes {
		return "", inFile(p.file, errTooLarge)
	}
	raw, _, err = transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), raw)
	text, _, hasNUL := strings.Cut(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(raw)), "\x00")
	if err != nil || hasNUL {
		return "", p.errorAt(1+strings.Count(text, "\n"), errEncoding)
	}
	return text, nil
}

// decode adds the objects between two --- lines. It builds the node trees first, because that
// checks the limits. kubectl's decoder does not limit the size of expanded aliases.
func (p *parser) decode(section []byte, line int) error {
	if yamlsize.Estimate(section) > maxValues-p.keptValues {
		return p.errorAt(line, errTooMany)
	}
	nodes, err := p.nodes(section, line)
	if err != nil {
		return err
	}
	values, err := p.measure(nodes)
	if err != nil {
		return err
	}
	kept := len(p.documents)
	defer func() {
		if len(p.documents) > kept {
			p.keptValues += values
		}
	}()
	decoder := kubeyaml.NewYAMLOrJSONDecoder(bytes.NewReader(section), len(section))
	for _, node := range nodes {
		raw := json.RawMessage("null")
		if err := decoder.Decode(&raw); err != nil {
			return p.errorAt(node.Line, err)
		}
		// kubejson keeps whole numbers as int64. The decoder would make them float64.
		var value any
		if err := kubejson.Unmarshal(raw, &value); err != nil {
			return p.errorAt(node.Line, err)
		}
		if err := p.add(value, node); err != nil {
			return err
		}
	}
	return nil
}

// measure checks the trees against the limits, and returns how many keys and values they have.
func (p *parser) measure(nodes []*yaml.Node) (int, error) {
	p.size.Values = 0
	for _, node := range nodes {
		err := p.size.Add(node, maxBytes)
		switch {
		case errors.Is(err, yamlsize.ErrExpands):
			return 0, p.errorAt(node.Line, errAliases)
		case err != nil:
			return 0, p.errorAt(node.Line, err)
		case p.keptValues+p.size.Values > maxValues:
			return 0, p.errorAt(node.Line, errTooMany)
		}
	}
	return p.size.Values, nil
}

// quotedKey only chooses between two errors. Flow-style YAML and templates also start with a brace.
var quotedKey = regexp.MustCompile(`^\s*\{\s*"`)

// nodes returns a tree for each value that kubectl's decoder finds, since the decoder keeps no lines.
func (p *parser) nodes(section []byte, line int) ([]*yaml.Node, error) {
	if !kubeyaml.IsJSONBuffer(section) {
		return p.yamlNodes(section, line)
	}
	nodes, jsonErr := p.jsonNodes(section, line)
	if jsonErr == nil {
		return nodes, nil
	}
	nodes, yamlErr := p.yamlNodes(section, line)
	switch {
	case yamlErr == nil && nodes[0].Style == yaml.FlowStyle: // With any other style, the decoder would read another value.
		return nodes, nil
	case yamlErr != nil && !quotedKey.Match(section):
		return nil, yamlErr
	}
	return nil, jsonErr
}
