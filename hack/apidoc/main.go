// Command apidoc prints the API reference, from the OpenAPI definitions that the server publishes.
package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/kube-openapi/pkg/validation/spec"

	"github.com/telark/apiserver/internal/apiserver/openapi"
)

const introduction = `# API reference

Generated from the Go types in ` + "`pkg/apis/telark`" + `. Use ` + "`apiVersion: telark.io/v1beta1`" + `, in the release namespace.
A field in **bold** is required. ` + "`kubectl explain`" + ` shows the same; the [CRDs](../artifacts/crds) have each default.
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
		r.print("##", part{name, storedSchema(title(name))})
	}
}

func (r reference) isSubresource(name string) bool {
	return strings.Contains(r.schemas[name].Description, "subresource")
}

// A part is a type and its schema in a CRD, which has the limits. The schema is empty for a type that is not stored.
type part struct {
	name   string
	stored props
}

func (r reference) print(heading string, p part) {
	name := p.name
	schema := r.schemas[name]
	fmt.Printf("\n%s %s\n\n%s\n\n| Field | Type | |\n|---|---|---|\n", heading, title(name), cell(schema.Description))
	var parts []part
	for _, field := range slices.Sorted(maps.Keys(schema.Properties)) {
		if heading == "##" && slices.Contains([]string{"apiVersion", "kind", "metadata"}, field) {
			continue
		}
		property, label := schema.Properties[field], "`"+field+"`"
		if slices.Contains(schema.Required, field) {
			label = "**" + label + "**"
		}
		description, _, _ := strings.Cut(property.Description, "\n\nPossible enum values")
		fmt.Printf("| %s | %s | %s |\n", label, typeOf(property, p.stored.Properties[field], &parts), cell(description))
	}
	for _, p := range parts {
		if !r.printed[p.name] {
			r.printed[p.name] = true
			r.print("###", p)
		}
	}
}

// typeOf returns the text for a schema's type. It adds each Telark type in that text to parts.
func typeOf(schema spec.Schema, stored props, parts *[]part) string {
	switch name := schema.Ref.String(); {
	case strings.Contains(name, "telark"):
		*parts = append(*parts, part{name, stored})
		return link(name)
	case name != "":
		return title(name)
	case schema.Items != nil:
		return "list" + upTo(stored.MaxItems, "items") + " of " + typeOf(*schema.Items.Schema, itemsOf(stored), parts)
	case schema.AdditionalProperties != nil:
		return "map of " + typeOf(*schema.AdditionalProperties.Schema, props{}, parts)
	case len(schema.Enum) > 0:
		var values []string
		for _, value := range schema.Enum {
			values = append(values, fmt.Sprintf("`%v`", value))
		}
		return strings.Join(values, ", ")
	}
	return strings.Join(schema.Type, "") + upTo(stored.MaxLength, "characters")
}

// title returns a type's heading. It renames v1alpha1.PlanApprovalStatus, because v1beta1 has a type of that name.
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
