package manifest

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/telark/apiserver/internal/platform/yamlsize"
)

// yamlNodes returns the node tree of a YAML document, or none if it is empty. Take no values from
// the tree: this parser reads an unquoted no as text, and kubectl reads it as false.
func (p *parser) yamlNodes(text []byte, line int) ([]*yaml.Node, error) {
	// The parser gives no line number for an error on its first line, so an empty line goes first.
	decoder := yaml.NewDecoder(io.MultiReader(strings.NewReader("\n"), bytes.NewReader(bytes.TrimPrefix(text, []byte("\uFEFF")))))
	var nodes []*yaml.Node
	for {
		var root yaml.Node
		if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
			return nodes, nil
		} else if err != nil {
			return nil, p.syntaxError(err, text, line)
		}
		node := root.Content[0]
		shift(node, line-2)
		nodes = append(nodes, node)
	}
}

var (
	errorLine = regexp.MustCompile(`(?s)^yaml: (?:line (\d+): )?(.*)`)
	// The library counts lines from zero in its parser's errors, and from one in its scanner's.
	parserError = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

func (p *parser) syntaxError(err error, text []byte, first int) error {
	parts := errorLine.FindStringSubmatch(err.Error())
	if parts == nil {
		return p.errorAt(first, err)
	}
	line, _ := strconv.Atoi(parts[1])
	if parserError.MatchString(parts[2]) {
		line++
	}
	if line = max(line-2, 0); strings.HasPrefix(parts[2], "exceeded max depth") {
		return p.errorAt(first+line, yamlsize.ErrTooDeep)
	}
	return p.errorAt(first+line, errors.New("is not valid YAML: "+parts[2]+likelyCause(text, line)))
}

// likelyCause returns a hint for a syntax error whose message does not name the cause.
// It looks for common mistakes on the line and the one before.
func likelyCause(text []byte, line int) string {
	lines := bytes.SplitN(text, []byte("\n"), line+2)
	for _, near := range lines[min(max(line-1, 0), len(lines)):min(line+1, len(lines))] {
		switch {
		case bytes.HasPrefix(bytes.TrimLeft(near, " "), []byte("\t")):
			return "; indent with spaces, not tabs"
		case bytes.Contains(near, []byte("\u00a0")):
			return "; this line or the one before has a no-break space"
		case bytes.HasPrefix(near, []byte("```")):
			return "; remove the Markdown fence"
		case bytes.Contains(near, []byte("{{")):
			return "; a template must be rendered first"
		}
	}
	return ""
}

func shift(node *yaml.Node, lines int) {
	node.Line += lines
	for _, child := range node.Content {
		shift(child, lines)
	}
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}
