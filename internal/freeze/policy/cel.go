package policy

import (
	"strconv"
	"strings"
)

// quote returns text as a CEL string literal. All user input must enter an expression through it.
// For valid UTF-8, CEL and Go agree on every escape sequence that strconv.Quote writes.
func quote(text string) string { return strconv.Quote(text) }

func list(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func anyOf(expressions ...string) string { return join(expressions, " ||\n", "false") }

func allOf(expressions ...string) string { return join(expressions, " && ", "true") }

func join(expressions []string, operator, ifNone string) string {
	if len(expressions) == 0 {
		return ifNone
	}
	return "(" + strings.Join(expressions, operator) + ")"
}

// differs is true when a write changes the field at path, which may be absent on either side.
func differs(path string) string {
	optional := strings.ReplaceAll("."+path, ".", ".?")
	return "dyn(object)" + optional + " != dyn(oldObject)" + optional
}

// isResource is true for a request on the resource or on one of its subresources.
func isResource(group, resource string) string {
	return allOf("request.resource.resource == "+quote(resource), "request.resource.group == "+quote(group))
}

const subresource = `request.?subResource.orValue("")`
