// Package manager starts what Telark's controllers and the Capability operator have in common.
package manager

import (
	"errors"
	"fmt"

	"github.com/fluxcd/pkg/runtime/leaderelection"
	"github.com/fluxcd/pkg/runtime/logger"
	"github.com/fluxcd/pkg/runtime/pprof"
	"github.com/fluxcd/pkg/runtime/probes"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// Options are the flags of both programs.
type Options struct {
	Namespace string

	kubeconfig                    string
	metricsAddress, healthAddress string
	profiling                     bool
	leaderElection                leaderelection.Options
	logger                        logger.Options
}

// BindFlags adds the options to a set of flags.
func (o *Options) BindFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "The kubeconfig to use outside a cluster.")
	flags.StringVar(&o.Namespace, "namespace", "telark", "The release namespace, where Telark's objects live.")
	flags.StringVar(&o.metricsAddress, "metrics-addr", ":8080", "Where to serve metrics; 0 serves none.")
	flags.StringVar(&o.healthAddress, "health-addr", ":9440", "Where to serve /healthz and /readyz.")
	flags.BoolVar(&o.profiling, "profiling", false, "Serve /debug/pprof beside the metrics.")
	o.leaderElection.BindFlags(flags)
	o.logger.BindFlags(flags)
}

// Config returns the way to the cluster.
func (o *Options) Config() (*rest.Config, error) {
	config, err := clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("finding the cluster; outside one, pass --kubeconfig: %w", err)
	}
	config.QPS = -1 // Priority and fairness does the limiting.
	return config, nil
}

// Program is what sets one of the two apart.
type Program struct {
	Lease, FieldOwner string
	AddToScheme       func(*runtime.Scheme) error
	Cache             cache.Options
	// NewCache is optional.
	NewCache cache.NewCacheFunc
}

// New sets up logging, and returns a manager and a client that goes past its cache.
func (o *Options) New(program Program) (ctrl.Manager, client.Client, error) {
	logger.SetLogger(logger.NewLogger(o.logger))
	scheme := runtime.NewScheme()
	config, err := o.Config()
	if err := errors.Join(err, clientgoscheme.AddToScheme(scheme), program.AddToScheme(scheme)); err != nil {
		return nil, nil, err
	}
	metrics := metricsserver.Options{BindAddress: o.metricsAddress}
	if o.profiling {
		metrics.ExtraHandlers = pprof.GetHandlers()
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Cache:                         program.Cache,
		NewCache:                      program.NewCache,
		Client:                        client.Options{FieldOwner: program.FieldOwner},
		Metrics:                       metrics,
		HealthProbeBindAddress:        o.healthAddress,
		LeaderElection:                o.leaderElection.Enable,
		LeaderElectionID:              program.Lease,
		LeaderElectionNamespace:       o.Namespace,
		LeaderElectionReleaseOnCancel: o.leaderElection.ReleaseOnCancel,
		LeaseDuration:                 &o.leaderElection.LeaseDuration,
		RenewDeadline:                 &o.leaderElection.RenewDeadline,
		RetryPeriod:                   &o.leaderElection.RetryPeriod,
	})
	if err != nil {
		return nil, nil, err
	}
	probes.SetupChecks(mgr, ctrl.Log)
	live, err := client.New(config, client.Options{Scheme: scheme, Mapper: mgr.GetRESTMapper(), HTTPClient: mgr.GetHTTPClient(), FieldOwner: program.FieldOwner})
	return mgr, live, err
}
