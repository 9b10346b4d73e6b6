package store

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/warning"
)

// Strategy is what sets one kind apart. Every function is optional.
type Strategy[T Object] struct {
	// Default fills in what the CRD's schema cannot.
	Default func(Write[T])
	// Validate runs only when the spec changes, so that a file which was valid stays valid.
	Validate func(context.Context, Write[T]) (field.ErrorList, error)
	// Stamps points at the fields of the spec that only the server sets, by their JSON names.
	Stamps func(T) map[string]*string
	// Stamp sets those fields when the spec changes.
	Stamp func(Write[T])
	// Annotate sets private annotations on any valid write.
	Annotate func(context.Context, Write[T])
	// Authorize may refuse any valid write, as it would be stored.
	Authorize func(context.Context, Write[T]) error
	// CheckDelete may refuse a deletion.
	CheckDelete func(context.Context, T) error
	// SoftDelete may turn a deletion into an update, by changing New and returning true.
	SoftDelete func(context.Context, Write[T]) bool
	// Lock is held from a write's first read until Written has returned.
	Lock sync.Locker
	// Written is told of each write that was stored, before the client is.
	Written func(context.Context, T)
}

func (s Strategy[T]) lock() (unlock func()) {
	if s.Lock == nil {
		return func() {}
	}
	s.Lock.Lock()
	return s.Lock.Unlock
}

func (s Strategy[T]) written(ctx context.Context, obj T, dryRun []string) {
	if s.Written != nil && len(dryRun) == 0 {
		s.Written(ctx, obj)
	}
}

func (s Strategy[T]) stamps(obj T) map[string]*string {
	if s.Stamps == nil {
		return nil
	}
	return s.Stamps(obj)
}

// Write is a create or an update.
type Write[T Object] struct {
	// Old is the stored object, or an empty one for a create.
	New, Old T
	User     string
	Time     time.Time
}

// Creates reports whether the object is new.
func (w Write[T]) Creates() bool { return w.Old.GetUID() == "" }

// Caller returns the name of the authenticated user.
func Caller(ctx context.Context) string {
	if user, ok := request.UserFrom(ctx); ok {
		return user.GetName()
	}
	return ""
}

// admit turns the object that a client sent into the one to store, or says all that is wrong with it.
func (s *Store[T]) admit(ctx context.Context, obj, stored T) error {
	w := Write[T]{New: obj, Old: stored, User: Caller(ctx), Time: time.Now()}
	s.restoreServerFields(ctx, w)
	run(s.strategy.Default, w)
	if err := s.schema.Default(obj); err != nil {
		return err
	}

	errs := slices.Concat(unknownFields(ctx), s.validateMetadata(w))
	specChanged := w.Creates() || !sameJSON(part(obj, "Spec").Interface(), part(stored, "Spec").Interface())
	if specChanged && s.strategy.Validate != nil {
		found, err := s.strategy.Validate(ctx, w)
		if err != nil {
			return err
		}
		errs = append(errs, found...)
	}
	if specChanged {
		errs = s.schema.Validate(ctx, obj, errs)
	}
	if len(errs) > 0 {
		return s.invalid(obj.GetName(), errs...)
	}

	if specChanged {
		run(s.strategy.Stamp, w)
	}
	if s.strategy.Annotate != nil {
		s.strategy.Annotate(ctx, w)
	}
	if err := s.backend.CheckMetadata(ctx, obj, stored); err != nil || s.strategy.Authorize == nil {
		return err
	}
	return s.strategy.Authorize(ctx, w)
}

func (s *Store[T]) restoreServerFields(ctx context.Context, w Write[T]) {
	inheritPrivate(w.New, w.Old)
	if status := part(w.New, "Status"); status.IsValid() {
		status.Set(part(w.Old.DeepCopyObject(), "Status"))
	}
	sent, kept := s.strategy.stamps(w.New), s.strategy.stamps(w.Old)
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if *sent[name] != "" && *sent[name] != *kept[name] {
			warning.AddWarning(ctx, "", fmt.Sprintf("spec.%s is set by the server; the value sent was ignored", name))
		}
		*sent[name] = *kept[name]
	}
}

func (s *Store[T]) validateMetadata(w Write[T]) field.ErrorList {
	path := field.NewPath("metadata")
	errs := metavalidation.ValidateObjectMetaAccessor(w.New, true, metavalidation.NameIsDNSSubdomain, path)
	if w.Creates() && w.New.GetNamespace() != s.backend.Namespace {
		errs = append(errs, field.Invalid(path.Child("namespace"), w.New.GetNamespace(),
			fmt.Sprintf("Telark's objects live in the namespace %q", s.backend.Namespace)))
	}
	return errs
}

func (s *Store[T]) invalid(name string, errs ...*field.Error) error {
	return apierrors.NewInvalid(schema.GroupKind{Group: s.Resource().Group, Kind: s.schema.CRD.Spec.Names.Kind}, name, errs)
}

func run[T Object](step func(Write[T]), w Write[T]) {
	if step != nil {
		step(w)
	}
}

// part returns the Spec or Status of any kind, which Go's generics cannot name.
func part(obj any, name string) reflect.Value { return reflect.ValueOf(obj).Elem().FieldByName(name) }

// sameJSON tells an empty list from none, as GitOps tools do and semantic equality does not.
func sameJSON(a, b any) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}
