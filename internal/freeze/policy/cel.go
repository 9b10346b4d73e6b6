package policy

import (
	"fmt"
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

// set returns a CEL map whose keys are the texts. A lookup in it costs the same however many there are.
func set(texts []string) string {
	var entries []string
	for _, text := range sortedSet(texts) {
		entries = append(entries, quote(text)+": true")
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

func anyOf(expressions ...string) string { return join(expressions, " ||\n", "false") }

func allOf(expressions ...string) string { return join(expressions, " && ", "true") }

func join(expressions []string, operator, ifNone string) string {
	if len(expressions) == 0 {
		return ifNone
	}
	return "(" + strings.Join(expressions, operator) + ")"
}

// field selects the field at a dotted path, as an optional value.
func field(of, path string) string { return of + strings.ReplaceAll("."+path, ".", ".?") }

// differs is true when an update changes one of the fields, which may be absent on either side.
func differs(paths ...string) string {
	comparisons := make([]string, len(paths))
	for i, path := range paths {
		comparisons[i] = field("dyn(object)", path) + " != " + field("dyn(oldObject)", path)
	}
	return anyOf(comparisons...)
}

// annotation returns the value of an object's annotation, or "".
func annotation(of, key string) string {
	return fmt.Sprintf(`dyn(%s).metadata.?annotations[?%s].orValue("")`, of, quote(key))
}

// annotationsDiffer is true when an update changes one of the annotations.
func annotationsDiffer(keys ...string) string {
	return list(keys) + ".exists(k, dyn(object).metadata.?annotations[?k] != dyn(oldObject).metadata.?annotations[?k])"
}

// mayHave is true if an item of a collection meets the condition. It is also true if there are more items than
// the limit. kube-apiserver answers 422 when an expression exceeds its cost limit, so every loop over an object's
// content needs a limit, and must assume the worst beyond it.
func mayHave(collection string, limit int, item, condition string) string {
	return fmt.Sprintf("(size(%[1]s) > %[2]d || %[1]s.exists(%[3]s, %[4]s))", collection, limit, item, condition)
}

// A branch is one case of choose.
type branch struct{ when, then string }

// choose returns the value of the first branch whose condition is true.
func choose(otherwise string, branches ...branch) string {
	var chosen strings.Builder
	for _, b := range branches {
		fmt.Fprintf(&chosen, "%s ? %s :\n", b.when, b.then)
	}
	return "(" + chosen.String() + otherwise + ")"
}

// isResource is true for a request on the resource or on one of its subresources.
func isResource(group, resource string) string {
	return allOf("request.resource.resource == "+quote(resource), "request.resource.group == "+quote(group))
}

const (
	subresource      = `request.?subResource.orValue("")`
	requestNamespace = `request.?namespace.orValue("")`
	isConnect        = `request.operation == "CONNECT"`
	isCreate         = `request.operation == "CREATE"`
	isUpdate         = `request.operation == "UPDATE"`
	isDelete         = `request.operation == "DELETE"`
	// Ask the operation which objects there are. A missing one is null in kube-apiserver, but an empty map in Kyverno.
	hasOldObject = `(request.operation in ["UPDATE", "DELETE"])`
)
