package policy

import (
	"regexp"
	"slices"
	"strings"
)

// globsRegexp matches an image reference, as it is written, that one of the globs matches whole.
func globsRegexp(globs []string) string {
	wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
	patterns := make([]string, len(globs))
	for i, glob := range globs {
		patterns[i] = wildcards.Replace(regexp.QuoteMeta(glob))
	}
	return "(?s)^(" + strings.Join(patterns, "|") + ")$"
}

// tagsRegexp matches an image reference with one of the tags.
// A registry's port is never taken for a tag, since a path follows it and a tag holds no slash.
func tagsRegexp(tags []string) string {
	quoted := make([]string, len(tags))
	for i, tag := range tags {
		quoted[i] = regexp.QuoteMeta(tag)
	}
	pattern := "^[^@]*:(" + strings.Join(quoted, "|") + ")(@.*)?$"
	if slices.Contains(tags, "latest") {
		pattern += "|^([^@]*/)?[^:@/]+$" // Neither tag nor digest.
	}
	return pattern
}
