package cli

import (
	"errors"
	"io"
	"sync"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/telark/apiserver/internal/cli/terminal"
	"github.com/telark/apiserver/internal/platform/version"
	"github.com/telark/apiserver/pkg/apis/telark/v1beta1"
)

const defaultNamespace = "telark"

// session is the state that all commands share. It reads the kubeconfig only when a command needs a cluster.
type session struct {
	in          io.Reader
	out, errOut *terminal.Printer
	// namespace is the release namespace, not the namespace of the kubeconfig's context.
	namespace  string
	kubeconfig *genericclioptions.ConfigFlags
	config     func() (*rest.Config, error)
	// telark is a client for telark.io/v1beta1.
	telark func() (*rest.RESTClient, error)
}

func newSession(streams genericiooptions.IOStreams) *session {
	s := &session{
		in: streams.In, out: terminal.NewPrinter(streams.Out), errOut: terminal.NewPrinter(streams.ErrOut),
		kubeconfig: genericclioptions.NewConfigFlags(true),
	}
	s.kubeconfig.Namespace = nil
	s.kubeconfig.WithWrapConfigFn(func(config *rest.Config) *rest.Config {
		config.UserAgent, config.WarningHandler, config.QPS = "kubectl-telark/"+version.String(), warnings{s.errOut, &sync.Map{}}, -1
		return config
	})
	s.config, s.telark = sync.OnceValues(s.loadConfig), sync.OnceValues(s.newTelarkClient)
	return s
}

func (s *session) addFlags(flags *pflag.FlagSet) {
	s.kubeconfig.AddFlags(flags)
	flags.StringVarP(&s.namespace, "namespace", "n", defaultNamespace, "The namespace that Telark is installed in")
}

func (s *session) loadConfig() (*rest.Config, error) {
	config, err := s.kubeconfig.ToRESTConfig()
	if clientcmd.IsEmptyConfig(err) || err == nil && s.isGuess(config.Host) {
		err = errors.New("no kubeconfig names a cluster")
	}
	if err != nil {
		return nil, fail(exitNoCluster, "no cluster: %w", err).next(chooseCluster)
	}
	return config, nil
}

// isGuess reports whether client-go fell back to localhost:8080, where an unrelated program may be listening.
func (s *session) isGuess(host string) bool {
	raw, _ := s.kubeconfig.ToRawKubeConfigLoader().RawConfig() // loadConfig has already read it without error.
	for _, cluster := range raw.Clusters {
		if cluster.Server == host {
			return false
		}
	}
	return *s.kubeconfig.APIServer == "" && host == clientcmd.ClusterDefaults.Server
}

func (s *session) newTelarkClient() (*rest.RESTClient, error) {
	config, err := s.config()
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := v1beta1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.APIPath, config.GroupVersion = "/apis", &v1beta1.GroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, fail(exitNoCluster, "no cluster: %w", err).next(chooseCluster)
	}
	return client, nil
}

// warnings prints each of the server's warnings once.
type warnings struct {
	out  *terminal.Printer
	seen *sync.Map
}

func (w warnings) HandleWarningHeader(_ int, _, text string) {
	if _, repeated := w.seen.LoadOrStore(text, true); !repeated {
		w.out.Linef("%s %s", terminal.Yellow.Of("Warning:"), text)
	}
}

// namespaceFlag returns the -n flag for the example commands that the plugin prints, or "" for the default namespace.
func (s *session) namespaceFlag() string {
	if s.namespace == defaultNamespace {
		return ""
	}
	return " -n " + s.namespace
}
