package inventory

import (
	"strings"
	"unique"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// A Writer is a field manager of an object. Snapshots keep the writers, so that a rollback can give the restored
// fields back to the tool that applies them.
type Writer struct {
	Manager   string                            `json:"manager"`
	Operation metav1.ManagedFieldsOperationType `json:"operation"`
	// APIVersion is the version of the kind in which Fields are named.
	APIVersion string `json:"apiVersion,omitempty"`
	// Fields are those that the manager sent, and for an Update their defaults too.
	// What kube-apiserver allocates or a webhook adds belongs to no manager.
	Fields FieldSet `json:"fields,omitzero"`
}

// WritersOf returns the managers that have written an object itself, and not a subresource.
func WritersOf(obj metav1.Object) []Writer {
	var writers []Writer
	for _, entry := range obj.GetManagedFields() {
		if entry.Subresource == "" && entry.FieldsV1 != nil {
			writers = append(writers, Writer{Manager: entry.Manager, Operation: entry.Operation, APIVersion: entry.APIVersion, Fields: NewFieldSet(entry.FieldsV1.GetRawBytes())})
		}
	}
	return writers
}

// A FieldSet names fields, in the JSON of managedFields. It has the keys of a Secret, but none of its values.
// Objects that are written alike share one copy.
type FieldSet struct{ encoded unique.Handle[string] }

// NewFieldSet keeps a set without decoding it.
func NewFieldSet(encoded []byte) FieldSet { return FieldSet{unique.Make(string(encoded))} }

func (f FieldSet) String() string {
	if f == (FieldSet{}) {
		return "{}"
	}
	return f.encoded.Value()
}

// Paths decodes the set. One that does not decode names no field.
func (f FieldSet) Paths() *fieldpath.Set {
	paths := fieldpath.NewSet()
	if paths.FromJSON(strings.NewReader(f.String())) != nil {
		return fieldpath.NewSet()
	}
	return paths
}

// MarshalJSON implements json.Marshaler.
func (f FieldSet) MarshalJSON() ([]byte, error) { return []byte(f.String()), nil }

// UnmarshalJSON implements json.Unmarshaler.
func (f *FieldSet) UnmarshalJSON(encoded []byte) error {
	*f = NewFieldSet(encoded)
	return nil
}
