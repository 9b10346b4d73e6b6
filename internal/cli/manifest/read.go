// Package manifest reads Kubernetes manifests from files, and remembers the line of each field.
package manifest

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const stdinPath, stdinName = "-", "<stdin>"

var extensions = []string{".yaml", ".yml", ".json"}

// Read returns the objects in the given files and directories, recursively. The path "-" means stdin.
// It reports every file that it cannot read. Finding no object at all is also an error.
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	documents, _, err := Select(paths, stdin, nil)
	return documents, err
}

// Select is like Read, but only counts the objects that keep does not want. They then take no memory.
func Select(paths []string, stdin io.Reader, keep func(Document) bool) (_ []Document, skipped int, _ error) {
	var errs []error
	p := &parser{keep: keep}
	seen := map[string]bool{}
	for _, path := range paths {
		files, err := filesAt(path)
		errs = append(errs, err)
		for _, file := range files {
			if clean := filepath.Clean(file); !seen[clean] {
				seen[clean] = true
				errs = append(errs, p.readFile(file, stdin))
			}
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, 0, err
	}
	if len(p.documents)+p.skipped == 0 {
		return nil, 0, fmt.Errorf("no manifest in %s; in a directory, only files that end in %s are read",
			strings.Join(paths, ", "), strings.Join(extensions, ", "))
	}
	return p.documents, p.skipped, nil
}

func filesAt(path string) ([]string, error) {
	if path == stdinPath {
		return []string{path}, nil
	}
	if info, err := os.Stat(path); err != nil {
		return nil, inFile(path, err)
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if name = filepath.Join(path, name); err != nil {
			return inFile(name, err)
		}
		if !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))) {
			files = append(files, name)
		}
		return nil
	})
	return files, err
}

func (p *parser) readFile(path string, stdin io.Reader) error {
	if path == stdinPath {
		return p.parse(stdinName, stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return inFile(path, err)
	}
	defer func() { _ = file.Close() }()
	return p.parse(path, file)
}

// inFile prefixes an error with the path, and leaves out the name of the system call.
func inFile(path string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", path, err)
}
