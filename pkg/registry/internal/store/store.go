// Package store serves a kind at v1beta1 from its CRD at v1alpha1.
//
// It keeps no state. It forwards each request to kube-apiserver, and returns the response or the error to the client.
// Dry-runs, optimistic locking, pagination and finalizers therefore work as they do for a plain CRD.
package store

import (
	"context"
	"fmt"

	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/pkg/registry/internal/limit"
)

// Object is a pointer to one of the stored kinds.
type Object interface {
	metav1.Object
	runtime.Object
}

// Backend is the connection to kube-apiserver, which stores the custom resources.
type Backend struct {
	// Client is for telark.io/v1alpha1, and decodes into the types of Scheme.
	Client clientrest.Interface
	Scheme *runtime.Scheme
	// Namespace is the one namespace where objects may be created.
	Namespace string
	// Lists is the memory that the lists of all kinds share.
	Lists *limit.Budget
	// CheckMetadata may refuse a write of any kind. For a create, old is empty.
	CheckMetadata func(ctx context.Context, obj, old metav1.Object) error
}

// Store serves one kind.
type Store[T Object] struct {
	backend     Backend
	schema      *validation.Schema
	strategy    Strategy[T]
	empty, list runtime.Object
}

var _ interface {
	rest.StandardStorage
	rest.Scoper
	rest.SingularNameProvider
	rest.ShortNamesProvider
	rest.CategoriesProvider
	rest.ResetFieldsStrategy
} = (*Store[*v1alpha1.User])(nil)

// New returns the store of the kind with the given plural.
func New[T Object](backend Backend, plural string, strategy Strategy[T]) (*Store[T], error) {
	s := &Store[T]{backend: backend, strategy: strategy}
	var err error
	if s.schema, err = validation.LoadSchema(plural); err != nil {
		return nil, err
	}
	names := s.schema.CRD.Spec.Names
	if s.empty, err = backend.Scheme.New(v1alpha1.GroupVersion.WithKind(names.Kind)); err != nil {
		return nil, err
	}
	if _, ok := s.empty.(T); !ok {
		return nil, fmt.Errorf("the strategy of %s is for another kind", plural)
	}
	s.list, err = backend.Scheme.New(v1alpha1.GroupVersion.WithKind(names.ListKind))
	return s, err
}

func (s *Store[T]) New() runtime.Object     { return s.newObject() }
func (s *Store[T]) NewList() runtime.Object { return s.list.DeepCopyObject() }
func (s *Store[T]) Destroy()                {}
func (s *Store[T]) NamespaceScoped() bool   { return true }
func (s *Store[T]) GetSingularName() string { return s.schema.CRD.Spec.Names.Singular }
func (s *Store[T]) ShortNames() []string    { return s.schema.CRD.Spec.Names.ShortNames }
func (s *Store[T]) Categories() []string    { return s.schema.CRD.Spec.Names.Categories }

// Schema returns the schema of the kind.
func (s *Store[T]) Schema() *validation.Schema { return s.schema }

// Resource names the kind in errors.
func (s *Store[T]) Resource() schema.GroupResource {
	return schema.GroupResource{Group: s.schema.CRD.Spec.Group, Resource: s.schema.CRD.Spec.Names.Plural}
}

// GetResetFields keeps field managers from owning what only the server sets.
func (s *Store[T]) GetResetFields() map[fieldpath.APIVersion]*fieldpath.Set {
	reset := fieldpath.NewSet(fieldpath.MakePathOrDie("status"))
	for name := range s.strategy.stamps(s.newObject()) {
		reset.Insert(fieldpath.MakePathOrDie("spec", name))
	}
	return map[fieldpath.APIVersion]*fieldpath.Set{fieldpath.APIVersion(v1beta1.GroupVersion.String()): reset}
}

func (s *Store[T]) newObject() T { return s.empty.DeepCopyObject().(T) }

func (s *Store[T]) request(ctx context.Context, verb string) *clientrest.Request {
	namespace := request.NamespaceValue(ctx)
	return s.backend.Client.Verb(verb).NamespaceIfScoped(namespace, namespace != "").Resource(s.Resource().Resource)
}

// do sends a request and returns the object in the answer as it is stored.
func (s *Store[T]) do(ctx context.Context, r *clientrest.Request, options runtime.Object) (T, error) {
	obj := s.newObject()
	return obj, withOptions(r, options).Do(ctx).Into(obj)
}

func withOptions(r *clientrest.Request, options runtime.Object) *clientrest.Request {
	return r.SpecificallyVersionedParams(options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
}

func listOptions(internal *metainternalversion.ListOptions) (*metav1.ListOptions, error) {
	options := &metav1.ListOptions{}
	if internal == nil {
		return options, nil
	}
	return options, metainternalversion.Convert_internalversion_ListOptions_To_v1_ListOptions(internal, options, nil)
}
