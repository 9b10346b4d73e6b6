package main

import (
	"fmt"
	"io/fs"
	"log"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/telark/apiserver/artifacts"
)

type props = apiextensionsv1.JSONSchemaProps

func storedSchema(kind string) props {
	files, _ := fs.Glob(artifacts.CRDs, "crds/*.yaml") // The pattern is valid.
	for _, file := range files {
		var crd apiextensionsv1.CustomResourceDefinition
		content, err := fs.ReadFile(artifacts.CRDs, file)
		if err == nil {
			err = yaml.Unmarshal(content, &crd)
		}
		if err != nil {
			log.Fatal(err)
		}
		if crd.Spec.Names.Kind == kind {
			return *crd.Spec.Versions[0].Schema.OpenAPIV3Schema
		}
	}
	return props{}
}

func itemsOf(list props) props {
	if list.Items == nil {
		return props{}
	}
	return *list.Items.Schema
}

func upTo(limit *int64, unit string) string {
	if limit == nil {
		return ""
	}
	return fmt.Sprintf(" (up to %d %s)", *limit, unit)
}
