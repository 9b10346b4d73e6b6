// Command apidoc prints the API reference, from the OpenAPI definitions that the server publishes.
package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/telark/apiserver/internal/openapi"
)

const introduction = `# API reference

Generated from the Go types in ` + "`pkg/apis/telark`" + `. Use ` + "`apiVersion: telark.io/v1beta1`" + `, in the release namespace.
A field in **bold** is required. ` + "`kubectl explain`" + ` shows the same; the [CRDs](../artifacts/crds) have each limit and default.
`

type reference struct {
	schemas map[string]spec.Schema
	printed map[string]bool
}

func main() {
	r := reference{schemas: map[string]spec.Schema{}, printed: map[string]bool{}}
	for name, definition := range openapi.GetOpenAPIDefinitions(spec.MustCreateRef) {
		r.schemas[name] = definition.Schema
	}
	var kinds, links []string
	for _, name := range slices.Sorted(maps.Keys(r.schemas)) {
		_, isKind := r.schemas[name].Properties["apiVersion"]
		if plainList := strings.HasSuffix(name, "List") && !r.isSubresource(name); isKind && !plainList && strings.Contains(name, ".v1beta1.") {
			kinds, links, r.printed[name] = append(kinds, name), append(links, link(name)), true
		}
	}
	fmt.Printf("%s\n%s\n", introduction, strings.Join(links, " · "))
	for _, name := range kinds {
		r.print("##", name)
	}
}

func (r reference) isSubresource(name string) bool {
	return strings.Contains(r.schemas[name].Description, "subresource")
}

func (r reference) print(heading, name string) {
	schema := r.schemas[name]
	fmt.Printf("\n%s %s\n\n%s\n\n| Field | Type | |\n|---|---|---|\n", heading, title(name), cell(schema.Description))
	var parts []string
	for _, field := range slices.Sorted(maps.Keys(schema.Properties)) {
		if heading == "##" && slices.Contains([]string{"apiVersion", "kind", "metadata"}, field) {
			continue
		}
		property, label := schema.Properties[field], "`"+field+"`"
		if slices.Contains(schema.Required, field) {
			label = "**" + label + "**"
		}
		description, _, _ := strings.Cut(property.Description, "\n\nPossible enum values")
		fmt.Printf("| %s | %s | %s |\n", label, typeOf(property, &parts), cell(description))
	}
	for _, part := range parts {
		if !r.printed[part] {
			r.printed[part] = true
			r.print("###", part)
		}
	}
}

// typeOf adds to parts each type of ours that it names.
func typeOf(schema spec.Schema, parts *[]string) string {
	switch name := schema.Ref.String(); {
	case strings.Contains(name, "telark"):
		*parts = append(*parts, name)
		return link(name)
	case name != "":
		return title(name)
	case schema.Items != nil:
		return "list of " + typeOf(*schema.Items.Schema, parts)
	case schema.AdditionalProperties != nil:
		return "map of " + typeOf(*schema.AdditionalProperties.Schema, parts)
	case len(schema.Enum) > 0:
		var values []string
		for _, value := range schema.Enum {
			values = append(values, fmt.Sprintf("`%v`", value))
		}
		return strings.Join(values, ", ")
	}
	return strings.Join(schema.Type, "")
}

// title tells apart the two types that share a name.
func title(name string) string {
	if strings.HasSuffix(name, ".v1alpha1.PlanApprovalStatus") {
		return "StoredPlanApprovalStatus"
	}
	return name[strings.LastIndex(name, ".")+1:]
}

func link(name string) string {
	return fmt.Sprintf("[%s](#%s)", title(name), strings.ToLower(title(name)))
}

var cell = strings.NewReplacer("\n", " ", "|", `\|`, "<", `\<`, "*", `\*`).Replace
