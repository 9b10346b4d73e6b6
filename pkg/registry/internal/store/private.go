package store

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

const (
	// Annotations with this prefix are stored, but never served and never taken from a client.
	privatePrefix = "internal.telark.io/"
	// managedFieldsAnnotation stores the clients' managedFields.
	// The stored object's own managedFields name this server as the only manager of every field.
	managedFieldsAnnotation = privatePrefix + "managed-fields"
)

func isPrivate(key, _ string) bool { return strings.HasPrefix(key, privatePrefix) }

// unpack turns a stored object into the one that clients see.
func (s *Store[T]) unpack(obj T) {
	unpackMetadata(obj)
	if s.strategy.Conceal != nil {
		s.strategy.Conceal(obj)
	}
}

func unpackMetadata(obj metav1.Object) {
	obj.SetManagedFields(managedFieldsOf(obj))
	maps.DeleteFunc(obj.GetAnnotations(), isPrivate)
}

func managedFieldsOf(stored metav1.Object) (managed []metav1.ManagedFieldsEntry) {
	if json.Unmarshal([]byte(stored.GetAnnotations()[managedFieldsAnnotation]), &managed) != nil {
		return nil // The next apply then treats the object as one that has no field managers.
	}
	return managed
}

// pack moves the clients' managedFields into their annotation.
func pack(obj metav1.Object) error {
	annotations := obj.GetAnnotations()
	delete(annotations, managedFieldsAnnotation)
	if len(obj.GetManagedFields()) > 0 {
		encoded, err := json.Marshal(obj.GetManagedFields())
		if err != nil {
			return err
		}
		annotations = with(annotations, managedFieldsAnnotation, string(encoded))
	}
	obj.SetAnnotations(annotations)
	obj.SetManagedFields(nil)
	return nil
}

// inheritPrivate replaces whatever private annotations a client sent with those of the stored object.
func inheritPrivate(obj, stored metav1.Object) {
	annotations := obj.GetAnnotations()
	maps.DeleteFunc(annotations, isPrivate)
	for key, value := range stored.GetAnnotations() {
		if isPrivate(key, value) {
			annotations = with(annotations, key, value)
		}
	}
	obj.SetAnnotations(annotations)
}

func with(annotations map[string]string, key, value string) map[string]string {
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[key] = value
	return annotations
}

// view returns a copy of a stored object as clients see it.
func (s *Store[T]) view(stored T) T {
	obj := stored.DeepCopyObject().(T)
	s.unpack(obj)
	return obj
}

// served turns kube-apiserver's response into the object that clients see.
func (s *Store[T]) served(stored T, err error) (runtime.Object, error) {
	if err != nil {
		return nil, err
	}
	s.unpack(stored)
	return stored, nil
}

// sameOwnership compares managedFields, ignoring their times.
// If an apply sets a field that the server resets, the manager's time changes although the object does not.
func sameOwnership(a, b []metav1.ManagedFieldsEntry) bool {
	timeless := func(entries []metav1.ManagedFieldsEntry) []metav1.ManagedFieldsEntry {
		entries = slices.Clone(entries)
		for i := range entries {
			entries[i].Time = nil
		}
		slices.SortFunc(entries, func(x, y metav1.ManagedFieldsEntry) int {
			return cmp.Or(cmp.Compare(x.Manager, y.Manager), cmp.Compare(x.Operation, y.Operation))
		})
		return entries
	}
	return equality.Semantic.DeepEqual(timeless(a), timeless(b))
}
