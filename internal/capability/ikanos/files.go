package ikanos

import (
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
)

// The files that the operator writes for the engine.
const (
	SpecFile       File = dataDir + "/capability.yaml"
	ResilienceFile File = dataDir + "/resilience.yaml"
)

const (
	appDir  = "/app"
	dataDir = "/data"
)

// File is a clean, absolute path in the engine's container.
type File string

// Key is the file's name, which is its key in a Secret or ConfigMap.
func (f File) Key() string { return path.Base(string(f)) }

// Parent is the name of the directory that holds the file.
func (f File) Parent() string { return path.Base(path.Dir(string(f))) }

func (f File) holds(other File) bool { return strings.HasPrefix(string(other), string(f)+"/") }

func readBinds(binds value) (files []File) {
	for _, entry := range binds.items() {
		location := entry.get("location")
		if !strings.HasPrefix(location.text(), "file:") {
			continue // The engine's other sources need no Kubernetes object.
		}
		switch file, ok := fileBelow(appDir, location); {
		case !ok:
		case path.Dir(string(file)) == appDir:
			location.refuse("needs a directory to name its Secret after, as in file:///./shared/%s", file.Key())
		case len(validation.IsDNS1123Label(file.Parent())) > 0:
			location.refuse("is in the directory %q, which cannot name a Secret: use up to 63 lower-case letters, digits and inner hyphens", file.Parent())
		default:
			files = add(files, file, location, func(f File) bool { return f.Parent() == file.Parent() && f.Key() == file.Key() })
		}
	}
	return files
}

// fileBelow resolves a path or a file URL against root. It refuses one that could point outside root.
func fileBelow(root string, v value) (File, bool) {
	written := v.text()
	relative := strings.TrimPrefix(written, "file://")
	for _, start := range []string{root + "/", "/./", "./"} {
		if rest, found := strings.CutPrefix(relative, start); found {
			relative = rest
			break
		}
	}
	// A valid ConfigMap key has no special characters, and is neither "." nor "..".
	isOdd := func(part string) bool { return len(validation.IsConfigMapKey(part)) > 0 }
	switch {
	case written == "":
		v.refuse("is required")
	case len(relative) > 1024 || slices.ContainsFunc(strings.Split(relative, "/"), isOdd):
		v.refuse(`must be a file below %s, named with letters, digits, "-", "_" and "." and without "..", not %.100q`, root, written)
	default:
		return File(root + "/" + relative), true
	}
	return "", false
}

// add appends a file unless it is already listed.
// It refuses a file that would be the directory of another or lie inside another, or that would come from the same key.
func add(files []File, file File, at value, sharesKey func(File) bool) []File {
	if slices.Contains(files, file) {
		return files
	}
	for _, other := range files {
		switch {
		case other.holds(file) || file.holds(other):
			at.refuse("clashes with %s: one would be the directory of the other", other)
		case sharesKey(other):
			at.refuse("clashes with %s: both would come from the same key, so rename one", other)
		default:
			continue
		}
		return files
	}
	return append(files, file)
}
