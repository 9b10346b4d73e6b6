package v1alpha3

import (
	"maps"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/util/json"
)

// CapabilitySpec is an ikanos spec, or a reference to one.
// The CRD has no schema for the engine's fields, so that a new version of the engine needs no new CRD.
//
// +kubebuilder:pruning:PreserveUnknownFields
type CapabilitySpec struct {
	// SpecRef names a ConfigMap that holds the ikanos spec.
	// +optional
	SpecRef *SpecRef `json:"specRef,omitempty"`
	// Inline holds every other field.
	Inline map[string]apiextensionsv1.JSON `json:"-"`
}

// SpecRef is a key of a ConfigMap in the Capability's namespace.
type SpecRef struct {
	// ConfigMap is the ConfigMap's name.
	ConfigMap string `json:"configMap"`
	// Key defaults to capability.yaml.
	// +optional
	Key string `json:"key,omitempty"`
}

const specRefField = "specRef"

// UnmarshalJSON keeps every field other than specRef in Inline.
func (s *CapabilitySpec) UnmarshalJSON(data []byte) error {
	*s = CapabilitySpec{}
	if err := json.Unmarshal(data, &s.Inline); err != nil {
		return err
	}
	ref := s.Inline[specRefField].Raw
	if delete(s.Inline, specRefField); ref == nil {
		return nil
	}
	return json.Unmarshal(ref, &s.SpecRef)
}

// MarshalJSON writes the inline fields beside specRef.
func (s CapabilitySpec) MarshalJSON() ([]byte, error) {
	fields := map[string]apiextensionsv1.JSON{}
	if maps.Copy(fields, s.Inline); s.SpecRef != nil {
		ref, err := json.Marshal(s.SpecRef)
		if err != nil {
			return nil, err
		}
		fields[specRefField] = apiextensionsv1.JSON{Raw: ref}
	}
	return json.Marshal(fields)
}
