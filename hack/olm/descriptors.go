package main

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/operator-framework/api/pkg/operators/v1alpha1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// describeCRDs lists the CRDs as owned, with a descriptor for each field of their spec and status.
func (b *bundle) describeCRDs() error {
	for _, o := range b.carried {
		if o.GetKind() != "CustomResourceDefinition" {
			continue
		}
		crd, err := typed[apiextensionsv1.CustomResourceDefinition](o)
		if err != nil {
			return err
		}
		for _, version := range crd.Spec.Versions {
			schema := version.Schema.OpenAPIV3Schema
			owned := v1alpha1.CRDDescription{
				Name: crd.Name, Version: version.Name, Kind: crd.Spec.Names.Kind,
				DisplayName: words(crd.Spec.Names.Kind), Description: firstParagraph(schema.Description),
				SpecDescriptors: descriptors(schema.Properties["spec"], inputHints),
			}
			for _, descriptor := range descriptors(schema.Properties["status"], outputHints) {
				owned.StatusDescriptors = append(owned.StatusDescriptors, v1alpha1.StatusDescriptor(descriptor))
			}
			b.csv.Spec.CustomResourceDefinitions.Owned = append(b.csv.Spec.CustomResourceDefinitions.Owned, owned)
		}
	}
	return nil
}

func descriptors(parent apiextensionsv1.JSONSchemaProps, hints func(string, apiextensionsv1.JSONSchemaProps) []string) (all []v1alpha1.SpecDescriptor) {
	for _, name := range slices.Sorted(maps.Keys(parent.Properties)) {
		field := parent.Properties[name]
		all = append(all, v1alpha1.SpecDescriptor{Path: name, DisplayName: words(name), Description: firstParagraph(field.Description), XDescriptors: hints(name, field)})
	}
	return all
}

// inputHints tell a console which control edits a field.
func inputHints(_ string, field apiextensionsv1.JSONSchemaProps) (hints []string) {
	const prefix = "urn:alm:descriptor:com.tectonic.ui:"
	for _, value := range field.Enum {
		hints = append(hints, prefix+"select:"+strings.Trim(string(value.Raw), `"`))
	}
	if control := map[string]string{"boolean": "booleanSwitch", "integer": "number", "string": "text"}[field.Type]; hints == nil && control != "" {
		return []string{prefix + control}
	}
	return hints
}

func outputHints(name string, _ apiextensionsv1.JSONSchemaProps) []string {
	if name == "conditions" || name == "phase" {
		return []string{"urn:alm:descriptor:io.kubernetes." + name}
	}
	return nil
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

// words turns timeMode into Time Mode.
func words(name string) string {
	return strings.ToUpper(name[:1]) + wordBreak.ReplaceAllString(name, "$1 $2")[1:]
}

func firstParagraph(text string) string {
	paragraph, _, _ := strings.Cut(text, "\n\n")
	return strings.Join(strings.Fields(paragraph), " ")
}
