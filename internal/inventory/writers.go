package inventory

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A Writer is a field manager of an object. Snapshots keep the writers, so that a rollback can give the restored
// fields back to the tool that applies them.
type Writer struct {
	Manager   string                            `json:"manager"`
	Operation metav1.ManagedFieldsOperationType `json:"operation"`
}

func writersOf(obj metav1.Object) []Writer {
	var writers []Writer
	for _, entry := range obj.GetManagedFields() {
		if entry.Subresource == "" {
			writers = append(writers, Writer{Manager: entry.Manager, Operation: entry.Operation})
		}
	}
	return writers
}
