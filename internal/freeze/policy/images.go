package policy

import (
	"regexp"
	"slices"
	"strings"
)

// globsRegexp matches an image reference if one of the globs matches all of it. The reference is not normalized.
func globsRegexp(globs []string) string {
	wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, ".*", `\?`, ".")
	patterns := make([]string, len(globs))
	for i, glob := range globs {
		patterns[i] = wildcards.Replace(regexp.QuoteMeta(glob))
	}
	return "(?s)^(" + strings.Join(patterns, "|") + ")$"
}

// tagsRegexp matches an image reference with one of the tags.
// It cannot mistake a registry's port for a tag, because a slash follows the port and a tag contains no slash.
func tagsRegexp(tags []string) string {
	quoted := make([]string, len(tags))
	for i, tag := range tags {
		quoted[i] = regexp.QuoteMeta(tag)
	}
	pattern := "^[^@]*:(" + strings.Join(quoted, "|") + ")(@.*)?$"
	if slices.Contains(tags, "latest") {
		pattern += "|^([^@]*/)?[^:@/]+$" // An image with no tag and no digest counts as latest.
	}
	return pattern
}
