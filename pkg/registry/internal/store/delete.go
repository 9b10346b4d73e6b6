package store

import (
	"cmp"
	"context"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/rest"
)

// Delete sends the resourceVersion that it checked as a precondition.
// A plan that is approved between the check and the deletion is therefore checked again.
func (s *Store[T]) Delete(ctx context.Context, name string, validate rest.ValidateObjectFunc, options *metav1.DeleteOptions) (runtime.Object, bool, error) {
	defer s.strategy.lock()()
	for {
		stored, err := s.Stored(ctx, name)
		if err == nil {
			err = s.checkDelete(ctx, stored, validate, options)
		}
		if err != nil {
			return nil, false, err
		}
		kept := Write[T]{New: stored.DeepCopyObject().(T), Old: stored, User: Caller(ctx), Time: time.Now()}
		kept.New.SetManagedFields(managedFieldsOf(stored))
		if s.strategy.SoftDelete != nil && s.strategy.SoftDelete(ctx, kept) {
			if err := pack(kept.New); err != nil {
				return nil, false, err
			}
			if _, err := s.put(ctx, kept.New, stored, options.DryRun); !apierrors.IsConflict(err) {
				// Leave the UID out of the response, so that kubectl does not wait for the object to disappear.
				return &metav1.Status{Status: metav1.StatusSuccess, Details: &metav1.StatusDetails{Name: name, Group: s.Resource().Group, Kind: s.Resource().Resource}}, true, err
			}
			continue
		}
		if err := s.strategy.preserve(ctx, stored, true, options.DryRun); err != nil {
			return nil, false, err
		}
		locked := options.DeepCopy()
		locked.SetGroupVersionKind(schema.GroupVersionKind{})
		locked.Preconditions = &metav1.Preconditions{UID: new(stored.GetUID()), ResourceVersion: new(stored.GetResourceVersion())}
		result, err := s.request(ctx, http.MethodDelete).Name(name).Body(locked).Do(ctx).Get()
		if apierrors.IsConflict(err) {
			continue
		}
		if err == nil && stored.GetDeletionTimestamp() == nil {
			s.strategy.changed(ctx, nil, stored, options.DryRun)
		}
		if finalizing, ok := result.(T); ok {
			s.strategy.written(ctx, finalizing, options.DryRun)
			s.unpack(finalizing)
			return finalizing, false, nil
		}
		return result, err == nil, err
	}
}

func (s *Store[T]) checkDelete(ctx context.Context, stored T, validate rest.ValidateObjectFunc, options *metav1.DeleteOptions) error {
	if err := s.checkPreconditions(stored, options.Preconditions); err != nil {
		return err
	}
	if s.strategy.CheckDelete != nil {
		if err := s.strategy.CheckDelete(ctx, stored); err != nil {
			return err
		}
	}
	if validate == nil {
		return nil
	}
	return validate(ctx, s.view(stored))
}

// DeleteCollection deletes the objects one by one, so that each is checked.
// It continues after an error, and returns the first one.
func (s *Store[T]) DeleteCollection(ctx context.Context, validate rest.ValidateObjectFunc, options *metav1.DeleteOptions, selection *metainternalversion.ListOptions) (runtime.Object, error) {
	list, err := s.List(ctx, selection)
	if err != nil {
		return nil, err
	}
	var refused error
	err = meta.EachListItem(list, func(item runtime.Object) error {
		if _, _, err := s.Delete(ctx, item.(T).GetName(), validate, options); !apierrors.IsNotFound(err) {
			refused = cmp.Or(refused, err)
		}
		return ctx.Err()
	})
	if err := cmp.Or(refused, err); err != nil {
		return nil, err
	}
	return list, nil
}
