package manifest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of one file. The size also holds with its aliases expanded.
const (
	maxBytes = 16 << 20
	maxDepth = 100
)

var (
	errTooLarge = fmt.Errorf("is larger than %d MiB; split it", maxBytes>>20)
	errTooDeep  = fmt.Errorf("is nested more than %d levels deep", maxDepth)
	errAliases  = fmt.Errorf("has aliases that expand to more than %d MiB", maxBytes>>20)
)

// A parser reads one file.
type parser struct {
	file string
	// expanded counts the bytes of the YAML read so far.
	expanded int
}

// A value is one document of a file, whatever it holds.
type value struct {
	content any
	// node has the lines, counted from the start of the file.
	node *yaml.Node
}

// Parse returns the objects in one file, with each List replaced by its items.
func Parse(file string, r io.Reader) ([]Document, error) {
	p := &parser{file: file}
	text, err := p.text(r)
	if err != nil {
		return nil, err
	}
	var documents []Document
	for line, section := range sections(text) {
		values, err := p.section(section, line)
		if err != nil {
			return nil, err
		}
		for _, v := range values {
			found, err := p.objects(v)
			if err != nil {
				return nil, err
			}
			documents = append(documents, found...)
		}
	}
	return documents, nil
}

func (p *parser) errorAt(line int, err error) error {
	return fmt.Errorf("%s: %w", Position{p.file, line}, err)
}

var lineBreak = regexp.MustCompile(`\r\n?`)

func (p *parser) text(r io.Reader) ([]byte, error) {
	raw, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if err == nil && len(raw) > maxBytes {
		err = errTooLarge
	}
	if err == nil {
		raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err != nil {
		return nil, inFile(p.file, err)
	}
	text, number := lineBreak.ReplaceAll(raw, []byte("\n")), 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
			return nil, p.errorAt(number, errors.New("is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8"))
		}
	}
	return text, nil
}

var separator = regexp.MustCompile(`^---\s*(#.*)?\n?$`)

// sections cuts a file where kubectl does, and yields each part with the number of its first line.
func sections(text []byte) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		var start, end, number int
		first := 1
		for line := range bytes.Lines(text) {
			if number++; separator.Match(line) {
				if !yield(first, text[start:end]) {
					return
				}
				first, start = number+1, end+len(line)
			}
			end += len(line)
		}
		yield(first, text[start:])
	}
}

var jsonStart = regexp.MustCompile(`^\s*\{\s*"`)

// section tries YAML on what only looks like JSON, as kubectl does.
func (p *parser) section(text []byte, line int) ([]value, error) {
	if !jsonStart.Match(text) {
		return p.yaml(text, line)
	}
	values, jsonErr := p.json(text, line)
	if jsonErr == nil || errors.Is(jsonErr, errTooDeep) {
		return values, jsonErr
	}
	if values, err := p.yaml(text, line); err == nil {
		return values, nil
	}
	return nil, jsonErr
}
