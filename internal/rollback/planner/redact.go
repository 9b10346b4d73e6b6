package planner

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/telark/apiserver/internal/history/snapshot"
	"github.com/telark/apiserver/internal/inventory"
)

// A redacted error has another text than its cause, but errors.Is and errors.As still find the cause.
type redacted struct {
	text  string
	cause error
}

func (r redacted) Error() string { return r.text }
func (r redacted) Unwrap() error { return r.cause }

// Redact takes the object's values out of the cluster's refusal to write it. Validation, webhooks and admission
// policies quote them, and the error goes into a status and an Event, whose readers may not read the object.
func (s Step) Redact(err error) error {
	var refusal apierrors.APIStatus
	if !errors.As(err, &refusal) {
		return err
	}
	values := sets.New[string]()
	for _, manifest := range []*unstructured.Unstructured{s.Target, s.Current} {
		if manifest != nil {
			collect(values, manifest.Object, "", s.Ref.Kind == inventory.Secret)
		}
	}
	values.Delete(s.Ref.Name, s.Ref.Namespace, s.Ref.Kind)
	return redacted{text: mask(wording(refusal.Status()), values), cause: err}
}

// wording returns a refusal's message. For a failed validation, it leaves out the values of the fields.
func wording(status metav1.Status) string {
	var causes []string
	if status.Reason == metav1.StatusReasonInvalid && status.Details != nil {
		for _, cause := range status.Details.Causes {
			if cause.Field != "" {
				causes = append(causes, cause.Field+": "+withoutValue(cause))
			}
		}
	}
	return cmp.Or(strings.Join(causes, "; "), status.Message)
}

// withoutValue turns "Invalid value: VALUE: detail" into "Invalid value: detail".
func withoutValue(cause metav1.StatusCause) string {
	switch field.ErrorType(cause.Type) {
	case field.ErrorTypeRequired, field.ErrorTypeForbidden, field.ErrorTypeTooLong:
		return cause.Message
	}
	problem, rest, _ := strings.Cut(cause.Message, ": ")
	value := json.NewDecoder(strings.NewReader(rest))
	if value.Decode(new(json.RawMessage)) != nil {
		// It is in Go's syntax, so where it ends is not known.
		if strings.HasSuffix(rest, immutable) {
			return problem + immutable
		}
		return problem
	}
	// A detail of several lines goes on with a diff of the object.
	detail, _, _ := strings.Cut(rest[value.InputOffset():], "\n")
	return problem + detail
}

const immutable = ": field is immutable"

// identifying lists the fields whose values an application's status shows anyway.
var identifying = sets.New("apiVersion", "kind", "name", "namespace", "image")

// collect adds the text values below a node, in each spelling that a message may use.
func collect(values sets.Set[string], node any, key string, encoded bool) {
	switch value := node.(type) {
	case map[string]any:
		for name, child := range value {
			if _, text := child.(string); !text || !identifying.Has(name) || key == "data" || key == "annotations" {
				collect(values, child, name, encoded)
			}
		}
	case []any:
		for _, item := range value {
			collect(values, item, key, encoded)
		}
	case string:
		if plain, err := base64.StdEncoding.DecodeString(value); encoded && err == nil {
			collect(values, string(plain), key, false)
		}
		asJSON, _ := json.Marshal(value) // Text always encodes.
		for _, quoted := range []string{strconv.Quote(value), string(asJSON)} {
			values.Insert(quoted[1 : len(quoted)-1])
		}
		for line := range strings.Lines(value) {
			values.Insert(strings.TrimSpace(line))
		}
	}
}

var word = regexp.MustCompile(`[\pL\pN]+`)

// mask hides the values in the start of a text. A short value of letters and digits is hidden only as a whole word.
func mask(text string, values sets.Set[string]) string {
	const maxText, minLength = 4096, 6
	var long []string
	for value := range values {
		if len(value) >= minLength || len(value) > 2 && word.FindString(value) != value {
			long = append(long, value)
		}
	}
	// The longest goes first, because it may contain a shorter one.
	slices.SortFunc(long, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	for _, value := range long {
		text = strings.ReplaceAll(text, value, snapshot.Mask)
	}
	return word.ReplaceAllStringFunc(text[:min(len(text), maxText)], func(found string) string {
		if values.Has(found) {
			return snapshot.Mask
		}
		return found
	})
}
