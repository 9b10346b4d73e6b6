package registry

import (
	"errors"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/conversion"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	endpointsopenapi "k8s.io/apiserver/pkg/endpoints/openapi"
	"k8s.io/apiserver/pkg/registry/rest"
	genericapiserver "k8s.io/apiserver/pkg/server"

	"github.com/telark/apiserver/internal/apiserver/openapi"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

func newGroupInfo(storage map[string]rest.Storage) (*genericapiserver.APIGroupInfo, error) {
	scheme, err := newScheme()
	if err != nil {
		return nil, err
	}
	codecs := serializer.NewCodecFactory(scheme, serializer.WithStreamingCollectionEncodingToJSON())
	group := genericapiserver.NewDefaultAPIGroupInfo(v1beta1.GroupVersion.Group, scheme, runtime.NewParameterCodec(scheme), codecs)
	group.NegotiatedSerializer = withoutProtobuf{group.NegotiatedSerializer}
	group.VersionedResourcesStorageMap[v1beta1.GroupVersion.Version] = storage
	return &group, nil
}

// newScheme registers the v1alpha1 types as the server's internal version, so that the stores need no conversion.
// The kinds of the subresources use their v1beta1 types as the internal version.
func newScheme() (*runtime.Scheme, error) {
	scheme, stored := runtime.NewScheme(), runtime.NewScheme()
	if err := errors.Join(v1beta1.AddToScheme(scheme), v1alpha1.AddToScheme(stored)); err != nil {
		return nil, err
	}
	internal := schema.GroupVersion{Group: v1beta1.GroupVersion.Group, Version: runtime.APIVersionInternal}
	for kind, servedType := range scheme.KnownTypes(v1beta1.GroupVersion) {
		if servedType.PkgPath() != reflect.TypeFor[v1beta1.User]().PkgPath() {
			continue // Options and watch events, which every group has.
		}
		served := reflect.New(servedType).Interface().(runtime.Object)
		twin, err := stored.New(v1alpha1.GroupVersion.WithKind(kind))
		if runtime.IsNotRegisteredError(err) {
			scheme.AddKnownTypes(internal, served)
			continue
		}
		scheme.AddKnownTypes(internal, twin)
		if err := errors.Join(err, scheme.AddConversionFunc(served, twin, convert), scheme.AddConversionFunc(twin, served, convert)); err != nil {
			return nil, err
		}
	}

	metav1.AddToGroupVersion(scheme, schema.GroupVersion{Version: "v1"})
	return scheme, scheme.SetVersionPriority(v1beta1.GroupVersion)
}

// convert relies on each v1beta1 kind being defined as the v1alpha1 type of the same name.
func convert(in, out any, _ conversion.Scope) error {
	from, to := reflect.ValueOf(in).Elem(), reflect.ValueOf(out).Elem()
	if !meta.IsListType(in.(runtime.Object)) {
		to.Set(from.Convert(to.Type()))
		return nil
	}
	to.FieldByName("ListMeta").Set(from.FieldByName("ListMeta"))
	from, to = from.FieldByName("Items"), to.FieldByName("Items")
	to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
	for i := range from.Len() {
		item := to.Index(i)
		item.Set(from.Index(i).Convert(item.Type()))
		// As in a CRD's list, each item names its kind.
		item.Addr().Interface().(schema.ObjectKind).SetGroupVersionKind(v1beta1.GroupVersion.WithKind(item.Type().Name()))
	}
	return nil
}

// withoutProtobuf keeps clients from choosing an encoding that our types do not have.
type withoutProtobuf struct{ runtime.NegotiatedSerializer }

func (s withoutProtobuf) SupportedMediaTypes() []runtime.SerializerInfo {
	return slices.DeleteFunc(slices.Clone(s.NegotiatedSerializer.SupportedMediaTypes()), func(info runtime.SerializerInfo) bool {
		return info.MediaType == runtime.ContentTypeProtobuf
	})
}

func describeAPI(config *genericapiserver.Config) error {
	// The full scheme would publish the internal version too.
	served := runtime.NewScheme()
	if err := v1beta1.AddToScheme(served); err != nil {
		return err
	}
	namer := endpointsopenapi.NewDefinitionNamer(served)
	config.OpenAPIConfig = genericapiserver.DefaultOpenAPIConfig(openapi.GetOpenAPIDefinitions, namer)
	config.OpenAPIV3Config = genericapiserver.DefaultOpenAPIV3Config(openapi.GetOpenAPIDefinitions, namer)
	config.OpenAPIConfig.Info.Title, config.OpenAPIV3Config.Info.Title = "Telark", "Telark"
	return nil
}
