// Package registry serves telark.io/v1beta1, over the CRDs at v1alpha1, from a generic API server.
package registry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/emicklei/go-restful/v3"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/rest"
	genericapiserver "k8s.io/apiserver/pkg/server"
	"k8s.io/apiserver/pkg/warning"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	clientrest "k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/evidence"
	"github.com/telark/apiserver/internal/exception"
	"github.com/telark/apiserver/internal/policy"
	"github.com/telark/apiserver/internal/scope"
	"github.com/telark/apiserver/internal/snapshotstore"
	"github.com/telark/apiserver/internal/validation"
	"github.com/telark/apiserver/internal/verdict"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
	"github.com/telark/apiserver/pkg/registry/internal/action"
	"github.com/telark/apiserver/pkg/registry/internal/store"
	"github.com/telark/apiserver/pkg/registry/internal/strategy"
)

// Config says where the CRDs are and how plans are approved.
type Config struct {
	// Backend reaches kube-apiserver as a user whom the write guard admits.
	Backend *clientrest.Config
	// Namespace is the release namespace, where all objects live.
	Namespace string
	// ApprovalNamespaceSelector is a label selector for the namespaces that no plan may cover
	// unapproved. An empty one selects none.
	ApprovalNamespaceSelector string
	// MaxExceptionDuration caps how long an exception may last. It defaults to four hours.
	MaxExceptionDuration time.Duration
	// Snapshots must say what the controllers are told.
	Snapshots SnapshotConfig
}

// SnapshotConfig says where snapshots and their keys are. The zero value is Secrets, with generated keys.
type SnapshotConfig struct {
	// KeySecret names a Secret with the user's own keys.
	KeySecret string
	// OCIRepository holds the snapshots, if it is set.
	OCIRepository string
	// OCIPullSecret names a Secret with the registry's credentials.
	OCIPullSecret string
	// OCICASecret names a Secret whose ca.crt is trusted for the registry.
	OCICASecret string
}

// New returns a server for telark.io/v1beta1 that seeds the built-in objects when it starts.
// It sets the OpenAPI configuration of generic; serving, authentication and authorization are the caller's.
func New(generic *genericapiserver.RecommendedConfig, config Config) (*genericapiserver.GenericAPIServer, error) {
	stores, err := newStores(config, generic.Authorization.Authorizer)
	if err != nil {
		return nil, err
	}
	group, err := newGroupInfo(stores.storage)
	if err != nil {
		return nil, err
	}
	if err := describeAPI(&generic.Config); err != nil {
		return nil, err
	}
	server, err := generic.Complete().New("telark-apiserver", genericapiserver.NewEmptyDelegate())
	if err != nil {
		return nil, err
	}
	if err := server.InstallAPIGroup(group); err != nil {
		return nil, err
	}
	server.Handler.GoRestfulContainer.Filter(stores.deferUnknownFields(generic.MaxRequestBodyBytes))
	return server, server.AddPostStartHook("seed-built-in-objects", stores.seed)
}

type stores struct {
	backend store.Backend
	storage map[string]rest.Storage
	schemas map[string]*validation.Schema
	err     error
}

func newStores(config Config, authz authorizer.UnconditionalAuthorizer) (*stores, error) {
	selector, err := scope.ParseApprovalSelector(config.ApprovalNamespaceSelector)
	if err != nil {
		return nil, err
	}
	backend, reader, err := connect(config)
	if err != nil {
		return nil, fmt.Errorf("connecting to kube-apiserver: %w", err)
	}
	archive, err := snapshotstore.Open(reader, config.Namespace, snapshotstore.Options(config.Snapshots))
	if err != nil {
		return nil, err
	}
	cluster := strategy.Cluster{Reader: reader, Namespace: config.Namespace}
	scopes := scope.Resolver{Reader: reader, Namespace: config.Namespace, ApprovalSelector: selector}

	s := &stores{backend: backend, storage: map[string]rest.Storage{}, schemas: map[string]*validation.Schema{}}
	serve(s, "accessroles", strategy.AccessRole())
	serve(s, "categories", strategy.Category())
	serve(s, "groups", strategy.Group())
	serve(s, "passkeys", store.Strategy[*v1alpha1.Passkey]{})
	serve(s, "sessions", store.Strategy[*v1alpha1.Session]{})
	serve(s, "telarkconfigs", strategy.TelarkConfig(cluster, scopes))
	serve(s, "users", strategy.User())

	plans := action.Plans{
		Store: serve(s, "protectionplans", strategy.ProtectionPlan(cluster)), Scopes: scopes, Cluster: cluster,
		Evidence: evidence.Store{Client: reader, Namespace: config.Namespace}, MaxException: cmp.Or(config.MaxExceptionDuration, exception.DefaultDuration),
	}
	s.storage["protectionplans/approve"] = plans.Approve()
	s.storage["protectionplans/cancel"] = plans.Cancel()
	s.storage["protectionplans/reactivate"] = plans.Reactivate()
	s.storage["protectionplans/exceptions"] = plans.Exceptions()
	s.storage["protectionplans/violations"] = plans.Violations()
	s.storage["protectionplans/report"] = plans.Report()

	applications := action.Applications{
		Store:   serve(s, "applications", strategy.Application()),
		Archive: archive, Authorizer: authz, Reader: reader,
		Judge: verdict.NewJudge(reader, config.Namespace, policy.Platform{}),
	}
	s.storage["applications/snapshots"] = applications.Snapshots()
	s.storage["applications/rollback"] = applications.Rollback()
	s.storage["applications/resume"] = applications.Resume()
	s.storage["applications/sync"] = applications.Sync()
	return s, s.err
}

func serve[T store.Object](s *stores, plural string, rules store.Strategy[T]) *store.Store[T] {
	kind, err := store.New(s.backend, plural, rules)
	if s.err = errors.Join(s.err, err); err == nil {
		s.storage[plural], s.schemas[plural] = kind, kind.Schema()
	}
	return kind
}

func connect(config Config) (store.Backend, client.Client, error) {
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return store.Backend{}, nil, err
	}
	shared := clientrest.CopyConfig(config.Backend)
	shared.QPS = -1 // Priority and fairness does the limiting, on both servers.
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

func (s *stores) deferUnknownFields(maxBytes int64) restful.FilterFunction {
	return func(r *restful.Request, w *restful.Response, next *restful.FilterChain) {
		info, ok := request.RequestInfoFrom(r.Request.Context())
		writes := r.Request.Method == http.MethodPost || r.Request.Method == http.MethodPut || r.Request.Method == http.MethodPatch
		if ok && writes && info.APIGroup == v1beta1.GroupVersion.Group {
			if schema := s.schemas[info.Resource]; schema != nil {
				if r.Request = store.StrictByDefault(r.Request); info.Subresource == "" {
					r.Request = store.DeferUnknownFields(r.Request, schema, maxBytes)
				}
			}
		}
		next.ProcessFilter(r, w)
	}
}
