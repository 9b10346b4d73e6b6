package registry

import (
	"context"
	"errors"
	"net/http"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apiserver/pkg/warning"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/registry/internal/limit"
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
	if err := limitReadAhead(crds); err != nil {
		return store.Backend{}, nil, err
	}
	restClient, err := clientrest.RESTClientFor(crds)
	return store.Backend{Client: restClient, Scheme: scheme, Namespace: config.Namespace, Lists: limit.NewBudget()}, reader, err
}

// limitReadAhead gives a client a transport with small buffers. By default HTTP/2 buffers 4 MiB of each response, and a
// watch fills that as soon as its own client stops reading.
func limitReadAhead(config *clientrest.Config) error {
	if config.Transport != nil || config.ExecProvider != nil {
		return nil // Each needs its own transport, and a pod has neither.
	}
	tlsConfig, err := clientrest.TLSConfigFor(config)
	if err != nil {
		return err
	}
	config.TLSClientConfig = clientrest.TLSClientConfig{}
	config.Transport = utilnet.SetTransportDefaults(&http.Transport{
		Proxy:              config.Proxy,
		DialContext:        config.Dial,
		TLSClientConfig:    tlsConfig,
		DisableCompression: config.DisableCompression,
		HTTP2:              &http.HTTP2Config{MaxReceiveBufferPerStream: 256 << 10},
	})
	return nil
}

// forwardWarnings passes the backend's warnings on to the client whose request caused them.
type forwardWarnings struct{}

func (forwardWarnings) HandleWarningHeaderWithContext(ctx context.Context, _ int, agent, text string) {
	warning.AddWarning(ctx, agent, text)
}
