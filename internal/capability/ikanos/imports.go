package ikanos

import (
	"regexp"
	"slices"
	"strings"
)

var hasScheme = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]*://`)

func isImport(entry value) bool { return entry.get("import").text() != "" }

func isRemote(from value) bool {
	return hasScheme.MatchString(from.text()) && !strings.HasPrefix(from.text(), "file:")
}

// readImports lists the files of the four sections in which the engine resolves imports.
func readImports(capability value) (files []File) {
	entries := slices.Concat(capability.get("consumes").items(), capability.get("aggregates").members(),
		capability.get("exposes").items(), capability.get("binds").items())
	for _, entry := range entries {
		from := entry.get("from")
		if !isImport(entry) || isRemote(from) {
			continue
		}
		switch file, ok := fileBelow(dataDir, from); {
		case !ok:
		case slices.ContainsFunc([]File{SpecFile, ResilienceFile}, func(ours File) bool { return ours == file || ours.holds(file) }):
			from.refuse("clashes with %s or %s, which the operator writes", SpecFile, ResilienceFile)
		default:
			files = add(files, file, from, func(f File) bool { return f.Key() == file.Key() })
		}
	}
	return files
}

// inlineExposes replaces each import with the entry that it names. It drops an import whose file is not given.
func inlineExposes(entries []value, imported map[File][]byte) (inlined []value) {
	exposed := map[File][]value{} // Many entries may share one large file.
	for _, entry := range entries {
		if !isImport(entry) {
			inlined = append(inlined, entry)
			continue
		}
		file, _ := fileBelow(dataDir, entry.get("from"))
		content, given := imported[file]
		if !given {
			continue
		}
		if _, read := exposed[file]; !read {
			exposed[file] = exposedBy(file, content, entry.faults)
		}
		name := entry.get("import")
		// The engine follows no import of an import.
		isNamed := func(other value) bool { return !isImport(other) && other.get("namespace").text() == name.text() }
		if i := slices.IndexFunc(exposed[file], isNamed); i >= 0 {
			inlined = append(inlined, exposed[file][i])
		} else {
			name.refuse("%.63q is not a namespace that %s exposes", name.text(), file)
		}
	}
	return inlined
}

// exposedBy returns the exposes of an imported file, which has them at its top or is a whole spec.
func exposedBy(file File, content []byte, found *faults) []value {
	root := value{path: string(file), faults: found}
	var err error
	if root.node, err = onlyDocument(content); err != nil {
		root.refuse("cannot be read: %v", err)
	}
	if entries := root.get("exposes").items(); len(entries) > 0 {
		return entries
	}
	return root.get("capability").get("exposes").items()
}
