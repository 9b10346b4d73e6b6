package registry

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apiserver/pkg/warning"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/store"
)

func connect(config Config) (store.Backend, client.Client, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return store.Backend{}, nil, err
	}
	shared := clientrest.CopyConfig(config.Backend)
	shared.QPS = -1                  // Priority and fairness does the limiting, on both servers.
	shared.DisableCompression = true // The hop is short, and a list would be zipped twice.
	shared.WarningHandlerWithContext = forwardWarnings{}
	reader, err := client.New(shared, client.Options{Scheme: scheme})
	if err != nil {
		return store.Backend{}, nil, err
	}
	crds := clientrest.CopyConfig(shared)
	crds.APIPath, crds.GroupVersion = "/apis", &v1alpha1.GroupVersion
	crds.ContentType, crds.AcceptContentTypes = runtime.ContentTypeJSON, runtime.ContentTypeJSON
	crds.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	restClient, err := clientrest.RESTClientFor(crds)
	return store.Backend{Client: restClient, Scheme: scheme, Namespace: config.Namespace}, reader, err
}

// forwardWarnings passes the backend's warnings on to the client whose request caused them.
type forwardWarnings struct{}

func (forwardWarnings) HandleWarningHeaderWithContext(ctx context.Context, _ int, agent, text string) {
	warning.AddWarning(ctx, agent, text)
}
