package limit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"go.yaml.in/yaml/v3"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"

	"github.com/telark/apiserver/internal/platform/yamlsize"
)

const (
	maxValues = 100_000
	// MaxCopiedBytes is how much YAML's aliases, or the copy operations of a JSON patch, may add to a body.
	MaxCopiedBytes = 64 << 10
	// Tracking the managers of a collection's entries takes time in the square of their number.
	maxEntries = 10_000
	// A patch merges some lists entry by entry, which is slower still.
	maxMergedEntries = 2000
)

func tooLarge(format string, args ...any) error {
	return apierrors.NewRequestEntityTooLargeError(fmt.Sprintf(format, args...))
}

// readBody returns a request's body, and leaves it there for the handler to read again.
func readBody(r *http.Request, maxBytes int64) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBytes+1))
	if err != nil {
		return nil, apierrors.NewBadRequest("reading the body: " + err.Error())
	}
	if int64(len(body)) > maxBytes {
		return nil, tooLarge("the body has more than %d bytes", maxBytes)
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return body, nil
}

// checkBody refuses a body that would cost far more time or memory than its size suggests.
func checkBody(body []byte) error {
	values := yamlsize.Estimate(body)
	if values > maxValues {
		return tooLarge("the body has too many values; the limit is %d", maxValues)
	}
	aliased := bytes.ContainsRune(body, '&') && bytes.ContainsRune(body, '*') && !json.Valid(body)
	if aliased {
		if err := checkAliases(body); err != nil {
			return err
		}
	}
	if !aliased && values <= maxMergedEntries {
		return nil
	}
	var content any
	if err := kubeyaml.NewYAMLOrJSONDecoder(bytes.NewReader(body), len(body)).Decode(&content); err != nil {
		return apierrors.NewBadRequest("the body is neither JSON nor YAML: " + err.Error())
	}
	return checkCollections(content, false)
}

func checkAliases(body []byte) error {
	var root yaml.Node
	if err := yaml.Unmarshal(body, &root); err != nil {
		return apierrors.NewBadRequest("the body is neither JSON nor YAML: " + err.Error())
	}
	if err := new(yamlsize.Size).Add(&root, len(body)+MaxCopiedBytes); err != nil {
		return tooLarge("the body %v", err)
	}
	return nil
}

// checkCollections limits the length of each list and mapping. Merged is whether a patch could merge a list of texts.
func checkCollections(node any, merged bool) error {
	switch value := node.(type) {
	case map[string]any:
		if len(value) > maxEntries {
			return tooLarge("a mapping has too many fields; the limit is %d", maxEntries)
		}
		for key, child := range value {
			if err := checkCollections(child, merged || key == "metadata" || strings.HasPrefix(key, "$")); err != nil {
				return err
			}
		}
	case []any:
		for _, item := range value {
			limit := maxEntries
			if _, object := item.(map[string]any); object || merged {
				limit = maxMergedEntries
			}
			if len(value) > limit {
				return tooLarge("a list has too many entries; the limit is %d", limit)
			}
			if err := checkCollections(item, merged); err != nil {
				return err
			}
		}
	}
	return nil
}
