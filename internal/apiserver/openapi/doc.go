// Package openapi holds the generated OpenAPI definitions of the served API.
package openapi
