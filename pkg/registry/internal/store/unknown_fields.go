package store

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/telark/apiserver/internal/validation"
)

type unknownFieldsKey struct{}

func unknownFields(ctx context.Context) field.ErrorList {
	errs, _ := ctx.Value(unknownFieldsKey{}).(field.ErrorList)
	return errs
}

const fieldValidation = "fieldValidation"

// StrictByDefault makes Strict the default for fieldValidation.
// Kubernetes would otherwise drop unknown fields, and a plan with a misspelt environmentRef could skip approval.
func StrictByDefault(r *http.Request) *http.Request {
	r = r.Clone(r.Context())
	query := r.URL.Query()
	query.Set(fieldValidation, cmp.Or(query.Get(fieldValidation), metav1.FieldValidationStrict))
	r.URL.RawQuery = query.Encode()
	return r
}

// DeferUnknownFields moves the unknown fields of a strict request from its body into its context. The store then
// reports them together with all other errors. The decoder would report only the unknown fields, and stop.
func DeferUnknownFields(r *http.Request, schema *validation.Schema, maxBytes int64) *http.Request {
	if r.URL.Query().Get(fieldValidation) != metav1.FieldValidationStrict {
		return r
	}
	// Restore the body, because the handler reads it again. The handler also reports a malformed or oversized body.
	rest := r.Body
	body, err := io.ReadAll(io.LimitReader(rest, maxBytes))
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), rest))
	var manifest map[string]any
	if err != nil || int64(len(body)) == maxBytes || yaml.Unmarshal(body, &manifest) != nil {
		return r
	}
	errs := schema.PruneUnknown(manifest)
	if len(errs) == 0 {
		return r
	}
	if pruned, err := json.Marshal(manifest); err == nil {
		r.Body = io.NopCloser(bytes.NewReader(pruned))
	}
	return r.WithContext(context.WithValue(r.Context(), unknownFieldsKey{}, errs))
}
