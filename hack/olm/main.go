// Command olm turns the rendered chart into a bundle for the Operator Lifecycle Manager, a file-based catalog, and the
// objects that install it. It is a separate Go module, so that Telark itself does not depend on OLM's modules.
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"sigs.k8s.io/yaml"
)

// root is the checkout, as seen from this module.
const root = "../.."

type options struct{ helm, registry, values string }

func main() {
	var o options
	flag.StringVar(&o.helm, "helm", "helm", "the path of Helm")
	flag.StringVar(&o.registry, "registry", "", "where the images are, as host/path; by default the chart's")
	flag.StringVar(&o.values, "values", "", "a file of values for the chart")
	out := flag.String("out", filepath.Join(root, "artifacts", "olm"), "the directory to write")
	verify := flag.Bool("verify", false, "write nothing, and fail if the directory is stale")
	flag.Parse()

	generated, err := o.generate()
	if err == nil && *verify {
		err = generated.verify(*out)
	} else if err == nil {
		err = generated.write(*out)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func (o options) generate() (files, error) {
	rendered, err := o.render()
	if err != nil {
		return nil, err
	}
	b, err := newBundle(rendered)
	if err != nil {
		return nil, err
	}
	generated := files{}
	return generated, errors.Join(b.addTo(generated), b.addCatalogTo(generated), b.addInstallTo(generated))
}

// files maps paths to their content.
type files map[string][]byte

const header = "# Generated from the chart by hack/olm. Do not edit.\n"

// add appends YAML documents to a file.
func (f files) add(path string, documents ...any) error {
	for _, document := range documents {
		encoded, err := yaml.Marshal(document)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		separator := "---\n"
		if f[path] == nil {
			separator = header
		}
		f[path] = slices.Concat(f[path], []byte(separator), encoded)
	}
	return nil
}

func (f files) write(dir string) error {
	// Remove stale files. This is the only directory whose file names can change.
	if err := os.RemoveAll(filepath.Join(dir, manifestsDir)); err != nil {
		return err
	}
	for path, content := range f {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func (f files) verify(dir string) error {
	stale := maps.Clone(f)
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		if stale[path] = content; f[path] != nil && bytes.Equal(content, f[path]) {
			delete(stale, path)
		}
		return err
	})
	if err == nil && len(stale) > 0 {
		return fmt.Errorf("the OLM bundle is stale in %v: run make generate", slices.Sorted(maps.Keys(stale)))
	}
	return err
}
