package store

import (
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	genericregistry "k8s.io/apiserver/pkg/registry/generic/registry"
)

func (s *Store[T]) checkIdentity(obj, stored T) error {
	switch {
	case obj.GetResourceVersion() == "":
		return s.invalid(stored.GetName(), field.Invalid(field.NewPath("metadata", "resourceVersion"), 0, "must be specified for an update"))
	case obj.GetResourceVersion() != stored.GetResourceVersion():
		return s.Modified(stored.GetName())
	case obj.GetUID() != "" && obj.GetUID() != stored.GetUID():
		return s.invalid(stored.GetName(), field.Invalid(field.NewPath("metadata", "uid"), obj.GetUID(), "cannot be changed"))
	}
	return nil
}

// Modified returns the error for a client whose resourceVersion is stale.
func (s *Store[T]) Modified(name string) error {
	return apierrors.NewConflict(s.Resource(), name, errors.New(genericregistry.OptimisticLockErrorMsg))
}

func (s *Store[T]) checkPreconditions(stored T, wanted *metav1.Preconditions) error {
	failed := func(name, want, got string) error {
		return apierrors.NewConflict(s.Resource(), stored.GetName(),
			fmt.Errorf("the %[1]s in the precondition (%s) does not match the %[1]s in record (%[3]s)", name, want, got))
	}
	switch {
	case wanted == nil:
	case wanted.UID != nil && *wanted.UID != stored.GetUID():
		return failed("UID", string(*wanted.UID), string(stored.GetUID()))
	case wanted.ResourceVersion != nil && *wanted.ResourceVersion != stored.GetResourceVersion():
		return failed("ResourceVersion", *wanted.ResourceVersion, stored.GetResourceVersion())
	}
	return nil
}
