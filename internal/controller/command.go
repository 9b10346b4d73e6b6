// Package controller runs Telark's controllers. They use only v1alpha1, so they work while the
// aggregated API server is down.
package controller

import (
	"context"
	"errors"
	"fmt"

	"github.com/fluxcd/pkg/runtime/events"
	"github.com/fluxcd/pkg/runtime/leaderelection"
	"github.com/fluxcd/pkg/runtime/logger"
	"github.com/fluxcd/pkg/runtime/probes"
	"github.com/spf13/cobra"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/telark/apiserver/internal/controller/plan"
	"github.com/telark/apiserver/internal/policy"
	"github.com/telark/apiserver/internal/scope"
	"github.com/telark/apiserver/internal/version"
	"github.com/telark/apiserver/pkg/apis/telark/v1alpha1"
)

// The chart creates the service account and the ClusterRole under these names.
const (
	name        = "telark-controllers"
	policyOwner = "telark-policy-owner"
)

type options struct {
	kubeconfig, namespace         string
	metricsAddress, healthAddress string
	approvalSelector              string
	operators                     []string
	leaderElection                leaderelection.Options
	logger                        logger.Options
}

// NewCommand returns the command that runs the controllers until its context ends.
func NewCommand() *cobra.Command {
	var o options
	cmd := &cobra.Command{
		Use:   "controllers",
		Short: "Telark's controllers",
		Long: `Turns the protection plans that are in force into admission policies, on time, and repairs
them when someone tampers. The telark chart runs it.`,
		Version:      version.String(),
		Args:         cobra.NoArgs,
		SilenceUsage: true,
		RunE:         func(cmd *cobra.Command, _ []string) error { return o.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "The kubeconfig to use outside a cluster.")
	flags.StringVar(&o.namespace, "namespace", "telark", "The release namespace, where Telark's objects live.")
	flags.StringVar(&o.metricsAddress, "metrics-addr", ":8080", "Where to serve metrics; 0 serves none.")
	flags.StringVar(&o.healthAddress, "health-addr", ":9440", "Where to serve /healthz and /readyz.")
	flags.StringVar(&o.approvalSelector, "approval-namespace-selector", "telark.io/approval=required",
		"A plan that covers a namespace with these labels needs approval. Empty selects none.")
	flags.StringArrayVar(&o.operators, "exempt-operator", nil,
		"USER=RESOURCE[,RESOURCE...]: let an operator write resources, each as resource[.group][/subresource], during a freeze. May be repeated.")
	o.leaderElection.BindFlags(flags)
	o.logger.BindFlags(flags)
	return cmd
}

func (o *options) run(ctx context.Context) error {
	logger.SetLogger(logger.NewLogger(o.logger))
	platform, err := o.platform()
	if err != nil {
		return err
	}
	selector, err := scope.ParseApprovalSelector(o.approvalSelector)
	if err != nil {
		return err
	}
	mgr, err := o.newManager()
	if err != nil {
		return err
	}
	probes.SetupChecks(mgr, ctrl.Log)
	recorder, err := events.NewRecorder(ctrl.Log, "", name, events.WithManager(mgr))
	if err != nil {
		return err
	}
	scopes := scope.Resolver{Reader: mgr.GetClient(), Namespace: o.namespace, ApprovalSelector: selector}
	if err := plan.Setup(mgr, plan.Options{Platform: platform, Scopes: scopes, Events: recorder}); err != nil {
		return err
	}
	return mgr.Start(ctx)
}

func (o *options) platform() (policy.Platform, error) {
	platform := policy.Platform{Owner: policyOwner, Controller: "system:serviceaccount:" + o.namespace + ":" + name}
	for _, text := range o.operators {
		operator, err := policy.ParseOperator(text)
		if err != nil {
			return platform, fmt.Errorf("--exempt-operator: %w", err)
		}
		platform.Operators = append(platform.Operators, operator)
	}
	return platform, nil
}

func (o *options) newManager() (ctrl.Manager, error) {
	config, err := clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	if err != nil {
		return nil, fmt.Errorf("finding the cluster; outside one, pass --kubeconfig: %w", err)
	}
	config.QPS = -1 // Priority and fairness does the limiting.
	scheme := runtime.NewScheme()
	rendered, err := labels.Parse(policy.PlanLabel)
	if err := errors.Join(err, clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	return ctrl.NewManager(config, ctrl.Options{
		Scheme: scheme,
		Cache: cache.Options{
			DefaultNamespaces: map[string]cache.Config{o.namespace: {}},
			DefaultTransform:  cache.TransformStripManagedFields(),
			ByObject: map[client.Object]cache.ByObject{
				&admissionv1.ValidatingAdmissionPolicy{}:        {Label: rendered},
				&admissionv1.ValidatingAdmissionPolicyBinding{}: {Label: rendered},
				&rbacv1.ClusterRole{}:                           {Field: fields.OneTermEqualSelector("metadata.name", policyOwner)},
			},
		},
		Client:                        client.Options{FieldOwner: "telark"},
		Metrics:                       metricsserver.Options{BindAddress: o.metricsAddress},
		HealthProbeBindAddress:        o.healthAddress,
		LeaderElection:                o.leaderElection.Enable,
		LeaderElectionID:              name,
		LeaderElectionNamespace:       o.namespace,
		LeaderElectionReleaseOnCancel: o.leaderElection.ReleaseOnCancel,
		LeaseDuration:                 &o.leaderElection.LeaseDuration,
		RenewDeadline:                 &o.leaderElection.RenewDeadline,
		RetryPeriod:                   &o.leaderElection.RetryPeriod,
	})
}
