package ikanos

import (
	"bytes"
	"errors"

	"go.yaml.in/yaml/v3"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/telark/apiserver/internal/capability/v1alpha3"
)

// FromInline writes the fields of a Capability's spec as the engine's YAML.
func FromInline(spec v1alpha3.CapabilitySpec) ([]byte, error) {
	encoded, err := json.Marshal(spec.Inline)
	if err != nil {
		return nil, err
	}
	// Decode and encode again, because JSON allows characters that YAML requires to be escaped.
	var fields map[string]any
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = errors.Join(encoder.Encode(fields), encoder.Close())
	return text.Bytes(), err
}
